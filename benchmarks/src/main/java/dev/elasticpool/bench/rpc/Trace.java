package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Every call of one load, in the order sent, and how often the caller found its connection gone. */
record Trace(List<Call> calls, int disconnections) {
    /** One call. It was due {@code dueNanos} after the load began, and was sent {@code lagNanos} later. */
    record Call(long dueNanos, long lagNanos, long latencyNanos, Outcome outcome, boolean gotResult) {}

    /** The calls that were due in these seconds, the last excluded. */
    Trace between(int fromSecond, int toSecond) {
        return new Trace(
                calls.stream()
                        .filter(call -> call.dueNanos() >= SECONDS.toNanos(fromSecond)
                                && call.dueNanos() < SECONDS.toNanos(toSecond))
                        .toList(),
                disconnections);
    }

    long count(Outcome outcome) {
        return calls.stream().filter(call -> call.outcome() == outcome).count();
    }

    double percent(Outcome outcome) {
        return 100.0 * count(outcome) / calls.size();
    }

    /** By the time of the answer: counted by the time of sending, a growing queue would pass for capacity. */
    double[] servedEachSecond(int fromSecond, int toSecond) {
        return IntStream.range(fromSecond, toSecond)
                .mapToDouble(second -> calls.stream()
                        .filter(call -> call.outcome() == Outcome.SERVED)
                        .filter(call -> NANOSECONDS.toSeconds(call.dueNanos() + call.latencyNanos()) == second)
                        .count())
                .toArray();
    }

    /** How many results came in these seconds, in time or not. */
    long results(int fromSecond, int toSecond) {
        return calls.stream()
                .filter(Call::gotResult)
                .mapToLong(call -> NANOSECONDS.toSeconds(call.dueNanos() + call.latencyNanos()))
                .filter(second -> second >= fromSecond && second < toSecond)
                .count();
    }

    /** NaN if no call had this outcome. */
    double latencyMillis(Outcome outcome, double percentile) {
        Histogram histogram = new Histogram(3);
        calls.stream()
                .filter(call -> call.outcome() == outcome)
                .forEach(call -> histogram.recordValue(call.latencyNanos()));
        return histogram.getTotalCount() == 0 ? Double.NaN : histogram.getValueAtPercentile(percentile) / 1e6;
    }

    /** Of the calls that got a result, or of the others. NaN if there are none. */
    double medianMillis(boolean gotResult) {
        long[] sorted = calls.stream()
                .filter(call -> call.gotResult() == gotResult)
                .mapToLong(Call::latencyNanos)
                .sorted()
                .toArray();
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2] / 1e6;
    }

    /** If this nears the timeout, the machine could not offer the load, and the figures say little about the pool. */
    double lagMillis(double percentile) {
        Histogram histogram = new Histogram(3);
        calls.forEach(call -> histogram.recordValue(call.lagNanos()));
        return histogram.getValueAtPercentile(percentile) / 1e6;
    }

    /** Seconds from {@code fromSecond} until the last error was heard; infinite if the last second had one. */
    double secondsToRecover(int fromSecond) {
        long end = calls.get(calls.size() - 1).dueNanos();
        long lastHeard = SECONDS.toNanos(fromSecond);
        for (Call call : calls) {
            if (call.outcome() != Outcome.SERVED) {
                if (end - call.dueNanos() < SECONDS.toNanos(1)) {
                    return Double.POSITIVE_INFINITY;
                }
                lastHeard = Math.max(lastHeard, call.dueNanos() + call.latencyNanos());
            }
        }
        return lastHeard / 1e9 - fromSecond;
    }
}

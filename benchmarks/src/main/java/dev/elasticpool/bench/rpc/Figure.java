package dev.elasticpool.bench.rpc;

import java.util.Arrays;
import java.util.stream.LongStream;

/** A number read from a trial: over the scenario's steady part, unless {@link #between} names other seconds. */
record Figure(String label, Reader reader) {
    /** Reads the seconds from one until another, the last excluded. */
    interface Reader {
        double read(Trial trial, int from, int to);
    }

    double of(Trial trial) {
        return reader.read(trial, trial.scenario().from(), trial.scenario().seconds());
    }

    Figure between(int from, int to) {
        return new Figure(label + ", " + from + " s to " + to + " s", (trial, a, b) -> reader.read(trial, from, to));
    }

    Figure withOnset() {
        return new Figure(label + ", onset included", (trial, from, to) -> reader.read(trial, 0, to));
    }

    static Figure inTime(String flow) {
        return percent(flow, Outcome.SERVED, "in time");
    }

    static Figure percent(String flow, Outcome outcome, String word) {
        return new Figure(
                flow + ": " + word + ", %",
                (trial, from, to) -> trial.part(flow).trace().between(from, to).percent(outcome));
    }

    static Figure goodput(String flow) {
        return new Figure(flow + ": in time, a second", (trial, from, to) -> goodput(trial.part(flow), from, to));
    }

    static Figure totalGoodput() {
        return new Figure(
                "All: in time, a second",
                (trial, from, to) -> trial.parts().stream()
                        .mapToDouble(part -> goodput(part, from, to))
                        .sum());
    }

    private static double goodput(Trial.Part part, int from, int to) {
        return Arrays.stream(part.trace().servedEachSecond(from, to)).average().orElseThrow();
    }

    /** Each retry has a timeout of its own, so a caller can get its result after more than one timeout. */
    static Figure results(String flow) {
        return new Figure(
                flow + ": results from any attempt, a second",
                (trial, from, to) -> (double) trial.part(flow).trace().results(from, to) / (to - from));
    }

    static Figure p99(String flow) {
        return new Figure(
                flow + ": p99 of those in time, ms",
                (trial, from, to) -> trial.part(flow).trace().between(from, to).latencyMillis(Outcome.SERVED, 99));
    }

    static Figure medianToAnswer(String flow) {
        return new Figure(
                flow + ": median time to an answer, ms",
                (trial, from, to) -> trial.part(flow).trace().between(from, to).medianMillis(true));
    }

    static Figure medianToError(String flow) {
        return new Figure(
                flow + ": median time to an error, ms",
                (trial, from, to) -> trial.part(flow).trace().between(from, to).medianMillis(false));
    }

    static Figure neverRun(String flow) {
        return new Figure(flow + ": calls that were neither refused nor run", (trial, from, to) -> {
            Trace trace = trial.part(flow).trace();
            return Math.max(
                    0,
                    trace.calls().size()
                            - trace.count(Outcome.REFUSED)
                            - LongStream.of(trial.part(flow).started()).sum());
        });
    }

    static Figure running(String flow) {
        return new Figure(
                flow + ": handlers running",
                (trial, from, to) -> Arrays.stream(trial.part(flow).running(), from, to)
                        .average()
                        .orElseThrow());
    }

    static Figure shareOfThreads(String flow) {
        return new Figure(
                flow + ": share of the threads, %",
                (trial, from, to) -> 100
                        * running(flow).reader.read(trial, from, to)
                        / trial.scenario().threads());
    }

    /** For a method that hangs, whose callers can hear nothing once their handler has begun. */
    static Figure waitersTold(String flow) {
        return new Figure(flow + ": calls never begun that heard before their timeout, %", (trial, from, to) -> {
            Trace trace = trial.part(flow).trace();
            long sent = trace.calls().size();
            long begun = LongStream.of(trial.part(flow).started()).sum();
            return 100.0 * (sent - trace.count(Outcome.TIMED_OUT)) / (sent - begun);
        });
    }

    static Figure runByLastProvider(String flow) {
        return new Figure(flow + ": handlers begun on the slow provider, onset included, %", (trial, from, to) -> {
            long[] started = trial.part(flow).started();
            return 100.0 * started[started.length - 1] / LongStream.of(started).sum();
        });
    }

    static Figure connectionsLost() {
        return new Figure(
                "Connections lost, at least",
                (trial, from, to) -> trial.parts().stream()
                        .mapToInt(part -> part.trace().disconnections())
                        .max()
                        .orElseThrow());
    }

    static Figure lag(String name, double percentile) {
        return new Figure(
                "The sender's lag, " + name + ", ms",
                (trial, from, to) -> trial.parts().stream()
                        .mapToDouble(part -> part.trace().lagMillis(percentile))
                        .max()
                        .orElseThrow());
    }
}

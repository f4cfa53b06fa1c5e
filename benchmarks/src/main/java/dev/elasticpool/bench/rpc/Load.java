package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sends calls. */
final class Load {
    /** Evenly spaced calls at one rate. */
    record Phase(int callsPerSecond, int millis) {}

    private Load() {}

    static Trace openLoop(Caller caller, Phase... phases) {
        LongStream.Builder schedule = LongStream.builder();
        long phaseStart = 0;
        for (Phase phase : phases) {
            long count = (long) phase.callsPerSecond() * phase.millis() / 1000;
            for (int index = 0; index < count; index++) {
                schedule.add(phaseStart + SECONDS.toNanos(index) / phase.callsPerSecond());
            }
            phaseStart += MILLISECONDS.toNanos(phase.millis());
        }
        long[] due = schedule.build().toArray();
        return openLoop(caller, System.nanoTime(), due);
    }

    /**
     * Sends each call when it is due, so many nanoseconds after {@code start}, whatever became of the earlier ones.
     * Latency counts from that moment, so a stall of the sender hides nothing.
     */
    static Trace openLoop(Sender caller, long start, long[] schedule) {
        long timeout = MILLISECONDS.toNanos(caller.timeoutMillis());
        List<CompletableFuture<Trace.Call>> calls = new ArrayList<>();
        int disconnections = 0;
        boolean wasConnected = true;
        for (long due : schedule) {
            while (System.nanoTime() - start < due) {
                LockSupport.parkNanos(due - (System.nanoTime() - start));
            }
            boolean connected = caller.isConnected();
            if (wasConnected && !connected) {
                disconnections++;
            }
            wasConnected = connected;
            long lag = System.nanoTime() - start - due;
            calls.add(caller.call().handle((result, failure) -> {
                long latency = System.nanoTime() - start - due;
                return new Trace.Call(due, lag, latency, Outcome.of(failure, latency <= timeout), failure == null);
            }));
        }
        // Dubbo ends every call at its timeout. If it ever does not, fail rather than hang.
        return new Trace(
                calls.stream().map(call -> call.orTimeout(60, SECONDS).join()).toList(), disconnections);
    }

    /** Each of so many callers sends its next call when it has heard of the last, or 10 ms after an error. */
    static Trace closedLoop(Sender sender, int callers, long start, int seconds) {
        Queue<Trace.Call> calls = new ConcurrentLinkedQueue<>();
        Executor threads = task -> new Thread(task).start();
        Runnable caller = () -> {
            for (long due = System.nanoTime() - start;
                    due < SECONDS.toNanos(seconds);
                    due = System.nanoTime() - start) {
                Trace.Call call =
                        openLoop(sender, start, new long[] {due}).calls().get(0);
                calls.add(call);
                LockSupport.parkNanos(call.gotResult() ? 0 : MILLISECONDS.toNanos(10));
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(caller, threads))
                .limit(callers)
                .toList()
                .forEach(CompletableFuture::join);
        return new Trace(
                calls.stream()
                        .sorted(Comparator.comparingLong(Trace.Call::dueNanos))
                        .toList(),
                0);
    }

    /** Makes so many calls, one at a time, and fails if any does. */
    static void warmUp(Caller caller, int calls) {
        for (int call = 0; call < calls; call++) {
            caller.call().join();
        }
    }

    /** Keeps a fixed number of calls in flight, to find the peak rate. Returns the calls served a second. */
    static double saturate(Caller caller, int inFlight, int millis) throws InterruptedException {
        long start = System.nanoTime();
        return keepInFlight(caller, inFlight, millis) * 1e9 / (System.nanoTime() - start);
    }

    /** Returns the calls served. */
    static long keepInFlight(Caller caller, int inFlight, int millis) throws InterruptedException {
        Semaphore slots = new Semaphore(inFlight);
        LongAdder served = new LongAdder();
        long start = System.nanoTime();
        while (System.nanoTime() - start < MILLISECONDS.toNanos(millis)) {
            slots.acquire();
            caller.call().whenComplete((result, failure) -> {
                if (failure == null) {
                    served.increment();
                }
                slots.release();
            });
        }
        slots.acquire(inFlight);
        return served.sum();
    }
}

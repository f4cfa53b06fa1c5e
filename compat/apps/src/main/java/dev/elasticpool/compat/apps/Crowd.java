package dev.elasticpool.compat.apps;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.apache.dubbo.rpc.RpcContext;

/** More concurrent calls than a pool has threads. Callers and handlers are in one JVM, and one crowd runs at a time. */
public final class Crowd {
    /** The threads of each pool that is to be crowded. */
    public static final int THREADS = 4;

    /** The calls that arrive while every thread is taken. */
    public static final int WAITERS = 20;

    /** Lets the calls cross loopback. A call that takes longer only waits less, so no outcome depends on this. */
    private static final int TRANSIT_MILLIS = 300;

    /** Fair shares keep the last threads from one caller and method, but each priority counts apart. */
    private static final String[] HOLDERS_PRIORITIES = {"normal", "normal", "critical", "low"};

    private static final Semaphore HELD = new Semaphore(0);
    private static volatile CountDownLatch released = new CountDownLatch(0);

    private Crowd() {}

    /** Keeps the handler's thread until the crowd is let go. */
    public static void hold() {
        CountDownLatch latch = released;
        HELD.release();
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether handlers are being held. */
    public static boolean holding() {
        return released.getCount() > 0;
    }

    /** Makes {@link #THREADS} calls whose handlers {@link #hold()}, then the waiters' calls. Returns all outcomes. */
    @SuppressWarnings("deprecation") // The only context that Dubbo 2.7 has.
    public static List<String> gather(IntFunction<?> holder, IntFunction<?> waiter) throws Exception {
        List<Future<String>> calls = new ArrayList<>();
        released = new CountDownLatch(1);
        try {
            for (int call = 0; call < THREADS; call++) {
                calls.add(start(
                        number -> {
                            RpcContext.getContext().setAttachment("call-priority", HOLDERS_PRIORITIES[number]);
                            return holder.apply(number);
                        },
                        call));
                awaitHeld();
            }
            for (int call = THREADS; call < THREADS + WAITERS; call++) {
                calls.add(start(waiter, call));
            }
            Thread.sleep(TRANSIT_MILLIS);
        } finally {
            released.countDown();
        }
        return outcomesOf(calls);
    }

    /** Makes a call while a whole crowd of holders run or wait. Returns its outcome, and then theirs. */
    public static List<String> beside(IntFunction<?> holder, Callable<?> quiet) throws Exception {
        List<Future<String>> calls = new ArrayList<>();
        released = new CountDownLatch(1);
        try {
            for (int call = 0; call < THREADS + WAITERS; call++) {
                calls.add(start(holder, call));
            }
            awaitHeld();
            Thread.sleep(TRANSIT_MILLIS);
            calls.add(0, CompletableFuture.completedFuture(Outcomes.of(quiet)));
        } finally {
            released.countDown();
        }
        List<String> outcomes = outcomesOf(calls);
        HELD.drainPermits();
        return outcomes;
    }

    private static List<String> outcomesOf(List<Future<String>> calls) throws Exception {
        List<String> outcomes = new ArrayList<>();
        for (Future<String> call : calls) {
            outcomes.add(call.get());
        }
        return outcomes;
    }

    /** Returns the outcome of a call that is made while the handler of another is in {@link #hold()}. */
    public static String behind(IntFunction<?> holder, Callable<?> call) throws Exception {
        released = new CountDownLatch(1);
        Future<String> held = start(holder, 0);
        try {
            awaitHeld();
            return Outcomes.of(call);
        } finally {
            released.countDown();
            held.get();
        }
    }

    private static void awaitHeld() throws InterruptedException, TimeoutException {
        if (!HELD.tryAcquire(Probes.PATIENT_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new TimeoutException("A call did not reach its handler");
        }
    }

    private static Future<String> start(IntFunction<?> call, int number) {
        FutureTask<String> outcome = new FutureTask<>(() -> Outcomes.of(() -> call.apply(number)));
        new Thread(outcome, "caller-" + number).start();
        return outcome;
    }
}

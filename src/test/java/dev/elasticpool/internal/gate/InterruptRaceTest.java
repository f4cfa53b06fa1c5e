package dev.elasticpool.internal.gate;

import static dev.elasticpool.fixture.Calls.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.fixture.Calls;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** An interrupt for one call never reaches the next call on its thread. */
class InterruptRaceTest {
    private static final MethodShare METHOD = new MethodShare("method", new Cap(), 0);

    private static Call call() {
        return new Call(METHOD, "", Priority.NORMAL, 0);
    }

    @Test
    void anInterrupterThatSawACallWhichHasSinceEndedDoesNothing() {
        InterruptGuard handler = new InterruptGuard(Thread.currentThread());
        handler.enter(call());
        Call seen = handler.interruptible();
        handler.leave();
        handler.enter(call());

        assertThat(handler.interrupt(seen)).isFalse();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aHandlerThatEndsWhileItsInterruptIsOnTheWayWaitsForItAndDropsIt() throws Exception {
        Semaphore deliver = new Semaphore(0);
        Semaphore finish = new Semaphore(0);
        AtomicReference<InterruptGuard> handler = new AtomicReference<>();
        CompletableFuture<Boolean> nextCallIsInterrupted = new CompletableFuture<>();
        CountDownLatch delivered = new CountDownLatch(1);
        Call late = call();
        Thread worker = new Thread() {
            @Override
            public void run() {
                handler.get().enter(late);
                finish.acquireUninterruptibly();
                handler.get().leave();
                while (delivered.getCount() > 0) {
                    Thread.onSpinWait();
                }
                nextCallIsInterrupted.complete(isInterrupted());
            }

            @Override
            public void interrupt() {
                if (Thread.currentThread() != this) {
                    deliver.acquireUninterruptibly();
                }
                super.interrupt();
                delivered.countDown();
            }
        };
        handler.set(new InterruptGuard(worker));
        worker.start();
        eventually().until(finish::hasQueuedThreads);
        CompletableFuture<Boolean> interrupted = Calls.start(() -> handler.get().interrupt(late));
        eventually().until(deliver::hasQueuedThreads);

        finish.release();
        eventually().until(() -> worker.getState() == Thread.State.BLOCKED);
        deliver.release();

        assertThat(interrupted.join()).isTrue();
        assertThat(nextCallIsInterrupted.join()).isFalse();
    }

    @Test
    void underAStormOfInterruptsOnlyTheLateCallsSeeOne() {
        InterruptGuard handler = new InterruptGuard(Thread.currentThread());
        AtomicInteger hits = new AtomicInteger();
        AtomicBoolean calling = new AtomicBoolean(true);
        CompletableFuture<Object> storm = Calls.start(() -> {
            while (calling.get()) {
                Call seen = handler.interruptible();
                if (seen != null && seen.timeoutNanos > 0 && handler.interrupt(seen)) {
                    hits.incrementAndGet();
                }
            }
            return null;
        });
        int strays = 0;
        for (int round = 0; round < 2_000_000 || hits.get() < 10; round++) {
            Call call = call();
            call.timeoutNanos = round % 2;
            handler.enter(call);
            for (int spins = round % 7; spins > 0; spins--) {
                Thread.onSpinWait();
            }
            strays += call.timeoutNanos == 0 && Thread.currentThread().isInterrupted() ? 1 : 0;
            handler.leave();
            strays += Thread.interrupted() ? 1 : 0;
        }

        calling.set(false);
        storm.join();

        assertThat(strays).isZero();
    }
}

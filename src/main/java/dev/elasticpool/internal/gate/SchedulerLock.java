package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elasticpool.internal.engine.VirtualThreads;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/** Internal. Guards a scheduler. It is not reentrant, allocates nothing, and keeps no queue: each waiter retries by itself. */
public final class SchedulerLock {
    /*
     * A monitor or a JDK lock wakes one waiter at a time. While handlers swamp the cores, each of those waits for its turn on
     * a core before it wakes the next. So one holder that loses its core would leave a convoy that takes seconds to drain,
     * with ended calls in it, and the keeper that has to limit those handlers.
     *
     * Like the JDK's locks on Java 8, it may stay held after a StackOverflowError under it.
     */

    private static final AtomicIntegerFieldUpdater<SchedulerLock> HELD =
            AtomicIntegerFieldUpdater.newUpdater(SchedulerLock.class, "held");

    /** Some microseconds: longer than most holds, and about what a sleep costs. */
    private static final int SPINS = 10_000;

    /** Sleeps double, so that many waiters do not keep the holder from its core. */
    private static final long FIRST_SLEEP_NANOS = MICROSECONDS.toNanos(20);

    private static final long LONGEST_SLEEP_NANOS = MILLISECONDS.toNanos(10);

    private volatile int held;

    /** An interrupt does not end the wait, and stays set. */
    public void lock() {
        for (long nanos = FIRST_SLEEP_NANOS; !spin(); nanos = Math.min(2 * nanos, LONGEST_SLEEP_NANOS)) {
            try {
                pause(nanos);
            } catch (OutOfMemoryError ignored) {
                // A slot must go back on a full heap too.
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    private static void pause(long nanos) {
        if (VirtualThreads.isCurrent()) {
            Thread.yield(); // Its timer would need heap, and without that it would never wake.
            return;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos); // With no blocker, which a look would take for a line of the application's.
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean spin() {
        for (int spins = 0; spins < SPINS; spins++) {
            if (held == 0 && HELD.compareAndSet(this, 0, 1)) {
                return true;
            }
        }
        return false;
    }

    public void unlock() {
        held = 0;
    }
}

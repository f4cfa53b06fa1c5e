package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/** Internal. Guards a scheduler. It is not reentrant, allocates nothing, and keeps no queue: each waiter retries by itself. */
public final class SchedulerLock {
    /*
     * A monitor or a JDK lock wakes one waiter at a time. While handlers swamp the cores, each of those waits for its turn on
     * a core before it wakes the next. So one holder that loses its core would leave a convoy that takes seconds to drain,
     * with ended calls in it, and the keeper that has to limit those handlers.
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
        boolean interrupted = false;
        for (long nanos = FIRST_SLEEP_NANOS; !spin(); nanos = Math.min(2 * nanos, LONGEST_SLEEP_NANOS)) {
            interrupted |= Thread.interrupted();
            try {
                LockSupport.parkNanos(
                        nanos); // With no blocker, which a look would take for a line of the application's.
            } catch (OutOfMemoryError ignored) {
                // A virtual thread needs heap to sleep, and its slot must go back without.
            }
        }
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

package dev.elasticpool.internal.engine;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Internal. The clock and thread parking. Tests replace them to move time and to hold a thread inside a race. */
public interface Platform {
    /** A wait with no time-out. */
    long FOREVER = Long.MAX_VALUE;

    Platform SYSTEM = new Platform() {};

    default long nanoTime() {
        return System.nanoTime();
    }

    /** Parks the calling thread. May return early for no reason. */
    default void park(long nanos) {
        if (nanos == FOREVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, nanos);
        }
    }

    /** Offers the core to other threads, and again until it is no longer idle or {@code nanos} of real time pass. */
    @SuppressWarnings(
            "ThreadPriorityCheck") // Only speed depends on it. Spinning instead keeps submitters off the core.
    default void yieldWhile(BooleanSupplier idle, long nanos) {
        long start = System.nanoTime();
        do {
            Thread.yield();
        } while (idle.getAsBoolean() && System.nanoTime() - start < nanos);
    }

    /** Makes a daemon thread that is not a worker. */
    default Thread newThread(Runnable body, String name) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        return thread;
    }

    default void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }
}

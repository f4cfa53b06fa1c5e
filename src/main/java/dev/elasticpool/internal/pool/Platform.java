package dev.elasticpool.internal.pool;

import java.util.concurrent.locks.LockSupport;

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

    /** Offers the core to other threads, and again until a task is queued or {@code nanos} of real time pass. */
    @SuppressWarnings(
            "ThreadPriorityCheck") // Only speed depends on it. Spinning instead keeps submitters off the core.
    default void yieldWhileEmpty(TaskQueue queue, long nanos) {
        long start = System.nanoTime();
        do {
            Thread.yield();
        } while (queue.isEmpty() && System.nanoTime() - start < nanos);
    }

    /** Starts a thread that is not a worker. */
    default void start(Thread thread) {
        thread.start();
    }

    default void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }
}

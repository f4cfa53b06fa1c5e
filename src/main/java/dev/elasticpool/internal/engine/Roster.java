package dev.elasticpool.internal.engine;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The workers that have a thread. The engine's counts also hold those whose start may yet fail. */
final class Roster {
    private final Set<Worker> workers = ConcurrentHashMap.newKeySet();
    private final AtomicInteger threads = new AtomicInteger();
    private final AtomicInteger largest = new AtomicInteger();

    /** Called by whoever started a thread, which may not have run yet, or may have ended. */
    void threadStarted(int poolSize) {
        threads.incrementAndGet();
        largest.accumulateAndGet(poolSize, Math::max);
    }

    /** Called by the new thread itself. */
    void add(Worker worker) {
        workers.add(worker);
    }

    /** The worker is null if the thread had no memory to make one. */
    void threadEnded(@Nullable Worker worker) {
        threads.decrementAndGet();
        try {
            if (worker != null) {
                workers.remove(worker);
            }
        } catch (OutOfMemoryError heapFull) {
            // Even a removal can allocate. A stale entry is harmless, and the counts must still be settled.
        }
    }

    /** Either a thread or its starter may be the first to tell of it. */
    int threads() {
        return Math.max(threads.get(), workers.size());
    }

    int withTask() {
        int count = 0;
        for (Worker worker : workers) {
            count += worker.hasTask() ? 1 : 0;
        }
        return count;
    }

    int largest() {
        return largest.get();
    }

    void interruptAll() {
        for (Worker worker : workers) {
            worker.thread.interrupt();
        }
    }

    Collection<Worker> workers() {
        return workers;
    }
}

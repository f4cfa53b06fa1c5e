package dev.elasticpool.internal.pool;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs the transport's tasks that a full pool cannot take, so that their calls are decoded and told so. Triple answers a
 * refused task by resetting its stream, which in the end closes the connection, and on HTTP/1.1 not at all. Its threads are never
 * virtual, so that busy carriers cannot hold up a refusal.
 */
final class Overflow {
    private static final int THREADS = 2;

    /** Beyond this many tasks, the transport is refused after all. */
    private static final int MOST_QUEUED = 1000;

    private static final long ALIVE_SECONDS = 10;

    private final Pool pool;
    private final ThreadPoolExecutor executor;

    Overflow(Pool pool) {
        this.pool = pool;
        executor = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                ALIVE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MOST_QUEUED),
                worker -> pool.threads.factory(false).newThread(worker));
        executor.allowCoreThreadTimeOut(true);
        pool.onTermination(executor::shutdownNow);
    }

    boolean offer(Runnable task, Refused refused) {
        try {
            executor.execute(() -> {
                CurrentTask.begin(pool, pool.now()).refused = refused;
                task.run();
            });
            return true;
        } catch (RejectedExecutionException | OutOfMemoryError noRoomOrThread) {
            return false;
        }
    }
}

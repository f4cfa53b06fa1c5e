package dev.elasticpool.internal.engine;

import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;

/** Internal. A rejection handler that our pools tell the reason. */
public interface RefusalHandler extends RejectedExecutionHandler {
    void refuse(ThreadPoolExecutor pool, Refusal refusal);

    /** Serves other pools, which some tools build from the parts of ours. */
    @Override
    default void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
        PoolLoad load = new PoolLoad(
                pool.getPoolSize(), pool.getActiveCount(), pool.getQueue().size());
        refuse(pool, new Refusal(pool.isShutdown() ? RefusalReason.SHUT_DOWN : RefusalReason.FULL, load));
    }
}

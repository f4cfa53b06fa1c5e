package dev.elasticpool.executor;

import dev.elasticpool.internal.pool.Pool;

/** Internal. Lets the Dubbo side, which has its settings already, make an executor without the builder. */
public final class ExecutorAccess {
    private ExecutorAccess() {}

    /** Starts the pool. */
    public static ElasticExecutor around(Pool pool) {
        return new ElasticExecutor(pool);
    }
}

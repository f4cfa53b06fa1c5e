package dev.elasticpool;

import dev.elasticpool.admin.Pools;
import dev.elasticpool.internal.pool.PoolKind;
import java.util.concurrent.Executor;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;

/** Internal. {@code threadpool=aggressive}. */
public final class AggressiveThreadPool implements ThreadPool {
    @Override
    public Executor getExecutor(URL url) {
        return Pools.create(PoolKind.AGGRESSIVE, url);
    }
}

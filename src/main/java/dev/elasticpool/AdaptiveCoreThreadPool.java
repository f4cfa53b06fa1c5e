package dev.elasticpool;

import dev.elasticpool.admin.Pools;
import dev.elasticpool.internal.pool.PoolKind;
import java.util.concurrent.Executor;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;

/** Internal. {@code threadpool=adaptive-core}. */
public final class AdaptiveCoreThreadPool implements ThreadPool {
    @Override
    public Executor getExecutor(URL url) {
        return Pools.create(PoolKind.ADAPTIVE_CORE, url);
    }
}

package dev.elasticpool;

import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.spi.Plugin;
import java.util.concurrent.Executor;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;

/** Internal. {@code threadpool=adaptive-core}. */
public final class AdaptiveCoreThreadPool implements ThreadPool {
    @Override
    public Executor getExecutor(URL url) {
        return Plugin.createPool(PoolKind.ADAPTIVE_CORE, url);
    }
}

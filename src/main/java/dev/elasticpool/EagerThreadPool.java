package dev.elasticpool;

import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.spi.Plugin;
import java.util.concurrent.Executor;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;

/** Internal. {@code threadpool=eager}. */
public final class EagerThreadPool implements ThreadPool {
    @Override
    public Executor getExecutor(URL url) {
        return Plugin.createPool(PoolKind.EAGER, url);
    }
}

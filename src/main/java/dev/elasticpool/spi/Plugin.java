package dev.elasticpool.spi;

import dev.elasticpool.admin.PoolBean;
import dev.elasticpool.admin.PoolMetrics;
import dev.elasticpool.dubbo.compat.DubboModels;
import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.dubbo.export.KnownPool;
import dev.elasticpool.dubbo.export.PoolRegistry;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.settings.Keys;
import java.util.concurrent.Executor;
import org.apache.dubbo.common.URL;

/** Internal. Puts the plugin's parts together, once for each Dubbo framework. */
public final class Plugin {
    private Plugin() {}

    /** Builds a pool, or throws {@link IllegalArgumentException} for a bad setting. */
    public static Executor createPool(PoolKind kind, URL url) {
        if (!DubboRelease.IS_SUPPORTED) {
            throw PoolSpec.invalid(Keys.POOL_NAME, kind.label(), "one of Dubbo's own, as the plugin needs Dubbo 2.7.5");
        }
        return registry(url).create(kind, url);
    }

    static PoolRegistry registry(URL url) {
        return DubboModels.frameworkBean(url, PoolRegistry.class, () -> new PoolRegistry(Plugin::publish));
    }

    private static void publish(KnownPool pool, URL url) {
        PoolBean.register(pool);
        if (DubboRelease.HAS_METRICS) {
            PoolMetrics.register(pool, url);
        }
    }
}

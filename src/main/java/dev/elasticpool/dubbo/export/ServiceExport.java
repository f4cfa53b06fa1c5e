package dev.elasticpool.dubbo.export;

import dev.elasticpool.dubbo.compat.DubboModels;
import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.dubbo.compat.DubbosServices;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import dev.elasticpool.settings.StartUpValues;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;
import org.jspecify.annotations.Nullable;

/** One export of a service on a port. Dubbo exports a service again each time its override rules change. */
final class ServiceExport {
    final Class<?> type;

    /** The service's URL as configured. */
    final URL configured;

    /** The same with the override rules merged in. */
    final URL merged;

    ServiceExport(Class<?> type, URL configured, URL merged) {
        this.type = type;
        this.configured = configured;
        this.merged = merged;
    }

    String serviceKey() {
        return merged.getServiceKey();
    }

    String serviceName() {
        return UserText.printable(serviceKey());
    }

    String poolName() {
        return poolName(merged);
    }

    private static String poolName(URL url) {
        return url.getParameter(Keys.POOL_NAME, "fixed");
    }

    /** The pool of ours that a URL asks for, if any. */
    static @Nullable PoolKind kind(URL url) {
        PoolKind kind = PoolKind.named(poolName(url));
        return kind == PoolKind.EAGER && !DubboRelease.LETS_US_REPLACE_EAGER ? null : kind;
    }

    /** Whether a rule names a pool other than the configured one. */
    boolean ruleNamesPool() {
        return !poolName().equals(poolName(configured));
    }

    boolean isDubbosOwn() {
        return DubbosServices.include(type);
    }

    /** The executor that the service was handed, which takes the place of its port's. */
    @Nullable
    Object ownExecutor() {
        return DubboModels.attribute(merged, "service-executor");
    }

    /** What the rules have changed, or {@link IllegalArgumentException}. */
    Layer rule() {
        Map<String, String> changed = new HashMap<>(merged.getParameters());
        changed.entrySet().removeIf(entry -> Objects.equals(entry.getValue(), configured.getParameter(entry.getKey())));
        return Layer.parse(changed, Source.RULE);
    }

    /** Throws {@link IllegalArgumentException} if a rule names a pool that cannot be built. */
    void checkPoolNamedByRule() {
        PoolKind kind = kind(merged);
        if (kind != null) {
            Settings.resolve(kind, StartUpValues.forNewPool(kind, configured.getParameters(), warning -> {}), rule());
        } else if (kind(configured) != null) {
            Set<String> known = DubboModels.extensions(merged, ThreadPool.class).getSupportedExtensions();
            if (!known.contains(poolName())) {
                throw PoolSpec.invalid(Keys.POOL_NAME, poolName(), "one of " + String.join(", ", known));
            }
        }
    }

    /** The merged URL, with every key that concerns the pool as it was configured. */
    URL withoutPoolRules() {
        URL url = merged;
        for (String name : merged.getParameters().keySet()) {
            if (name.equals(Keys.POOL_NAME) || Keys.in(name) != null) {
                url = url.removeParameter(name).addParameter(name, configured.getParameter(name));
            }
        }
        return url;
    }
}

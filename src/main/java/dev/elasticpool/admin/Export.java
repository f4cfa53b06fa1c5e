package dev.elasticpool.admin;

import dev.elasticpool.config.DubboLine;
import dev.elasticpool.config.Settings;
import dev.elasticpool.config.ShedSettings;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.PoolKind;
import dev.elasticpool.internal.pool.PoolSpec;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.dubbo.common.URL;
import org.jspecify.annotations.Nullable;

/** One export of a service on a port. Dubbo exports a service again each time its override rules change. */
final class Export {
    static final String POOL_NAME = "threadpool";

    final Class<?> type;

    /** The service's URL as configured. */
    final URL configured;

    /** The same with the override rules merged in. */
    final URL merged;

    Export(Class<?> type, URL configured, URL merged) {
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
        return merged.getParameter(POOL_NAME, "fixed");
    }

    @Nullable
    PoolKind kind() {
        return PoolKind.named(poolName());
    }

    /** This export as it would be with no rules. */
    Export unruled() {
        return new Export(type, configured, configured);
    }

    /** Whether a rule names a pool other than the configured one. */
    boolean ruleNamesPool() {
        return !poolName().equals(unruled().poolName());
    }

    /** Whether this is one of Dubbo's own services, such as its metadata service. */
    boolean isInternal() {
        return type.getName().startsWith("org.apache.dubbo.")
                && !type.getSimpleName().equals("GenericService");
    }

    /** The executor that the service was handed, which takes the place of its port's. */
    static @Nullable Object ownExecutor(URL url) {
        return DubboLine.attribute(url, "service-executor");
    }

    /** The pool settings that rules have changed. */
    Map<String, String> ruleValues() {
        Map<String, String> values = Settings.read(merged);
        values.entrySet().removeAll(Settings.read(configured).entrySet());
        return values;
    }

    /**
     * Throws {@link IllegalArgumentException} if a pool must not be built from the merged URL. Rules are otherwise
     * applied to a pool that is running, but {@code threadpool} and {@code dump.enable} are read as it is built.
     */
    void checkRulesForBuilding() {
        PoolKind kind = kind();
        if (kind != null
                && !Objects.equals(merged.getParameter(Settings.DUMP), configured.getParameter(Settings.DUMP))) {
            Settings.dumps(merged);
        }
        if (!ruleNamesPool()) {
            return;
        }
        if (kind != null) {
            Settings.check(kind, configured);
            Settings.apply(Settings.of(kind, configured), ruleValues());
            ShedSettings.read(merged);
        } else if (unruled().kind() != null) {
            Set<String> known = DubboLine.poolNames(merged);
            if (!known.contains(poolName())) {
                throw PoolSpec.invalid(POOL_NAME, poolName(), "one of " + String.join(", ", known));
            }
        }
    }

    /** The merged URL, with every key that concerns the pool as it was configured. */
    URL withoutPoolRules() {
        URL url = merged;
        for (String key : merged.getParameters().keySet()) {
            if (key.equals(POOL_NAME)
                    || key.equals(Settings.DUMP)
                    || Settings.KEYS.contains(key)
                    || key.endsWith(ShedSettings.KEY)) {
                url = url.removeParameter(key).addParameter(key, configured.getParameter(key));
            }
        }
        return url;
    }
}

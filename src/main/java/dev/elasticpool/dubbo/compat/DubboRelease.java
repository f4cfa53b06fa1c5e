package dev.elasticpool.dubbo.compat;

import org.apache.dubbo.common.URL;

/**
 * Internal. What the Dubbo on the class path can do. It goes by the classes that are present, since a shaded jar can
 * lose Dubbo's version number. It loads on every release from 2.7.0.
 */
public final class DubboRelease {
    /** From 2.7.5, which is the least that the plugin can work with. */
    public static final boolean IS_SUPPORTED = has("config.ServiceConfigBase");

    /** From 2.7.7, a jar's extension can take the name of one of Dubbo's. */
    public static final boolean LETS_US_REPLACE_EAGER = has("common.extension.DubboLoadingStrategy");

    /** From 2.7.8. Before, a protocol wrapper may as well stand behind the filters as before them. */
    public static final boolean ORDERS_WRAPPERS = has("common.extension.support.WrapperComparator");

    /** From 2.7.7. */
    public static final boolean HAS_EXHAUSTION_EVENTS = has("common.threadpool.event.ThreadPoolExhaustedEvent");

    /** From 3.0.0. */
    static final boolean HAS_URL_ATTRIBUTES = has("common.url.component.ServiceConfigURL");

    /** From 3.0.5 at the latest: several frameworks, applications and modules in one JVM. */
    static final boolean HAS_MODELS = has("rpc.model.ScopeModel");

    /** From 3.2. */
    public static final boolean HAS_METRICS = has("metrics.collector.sample.MetricsSampler");

    /** Before 3.2.11, a provider publishes its {@code threadpool} to consumers. */
    public static final boolean PUBLISHES_POOL_NAME = !has("registry.integration.ServiceURLCustomizer");

    /** From 3.3, Triple serves gRPC and REST from one HTTP layer. */
    static final boolean HAS_HTTP_LAYER = has("remoting.http12.HttpRequest");

    private DubboRelease() {}

    private static boolean has(String className) {
        try {
            Class.forName("org.apache.dubbo." + className, false, URL.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}

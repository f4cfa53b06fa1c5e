package dev.elasticpool.config;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.ExtensionLoader;
import org.apache.dubbo.common.threadpool.ThreadPool;
import org.apache.dubbo.config.AbstractInterfaceConfig;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.ProviderModel;
import org.apache.dubbo.rpc.model.ServiceModel;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Everything that differs between Dubbo 2.7 and 3.3. It goes by the classes that are present, since a shaded
 * jar can lose Dubbo's version number.
 */
public final class DubboLine {
    /** From 3.0: scope models, and URL attributes. */
    private static final boolean HAS_MODELS = has("org.apache.dubbo.rpc.model.ScopeModel");

    /** From 3.2. */
    public static final boolean HAS_METRICS = has("org.apache.dubbo.metrics.collector.sample.MetricsSampler");

    /** Before 3.2.11, a provider publishes its {@code threadpool} to consumers. */
    public static final boolean PUBLISHES_POOL_NAME =
            !has("org.apache.dubbo.registry.integration.ServiceURLCustomizer");

    private DubboLine() {}

    public static @Nullable Object attribute(URL url, String key) {
        return HAS_MODELS ? url.getAttribute(key) : null;
    }

    /** The provider URL inside a registry URL, as configured and before any rule. Null for other URLs. */
    public static @Nullable URL configuredUrl(URL registryUrl) {
        Object attribute = attribute(registryUrl, "export");
        if (attribute instanceof URL) {
            return (URL) attribute;
        }
        String encoded = registryUrl.getParameter("export");
        return HAS_MODELS || encoded == null || !registryUrl.getProtocol().endsWith("registry")
                ? null
                : URL.valueOf(URL.decode(encoded));
    }

    /** The parameters set on the service itself. Its URL mixes them with the protocol's and the provider's. */
    @SuppressWarnings("deprecation") // No current method leads from a URL to its service's config.
    public static Map<String, String> ownParameters(URL url) {
        AbstractInterfaceConfig config;
        if (HAS_MODELS) {
            ServiceModel model = url.getServiceModel();
            config = model == null ? null : model.getConfig();
        } else {
            ProviderModel model = ApplicationModel.getProviderModel(url.getServiceKey());
            config = model == null ? null : model.getServiceConfig();
        }
        return config == null || config.getParameters() == null ? Collections.emptyMap() : config.getParameters();
    }

    /** The values of {@code threadpool} that this Dubbo knows. */
    @SuppressWarnings("deprecation") // The static loader is the only one that 2.7 has.
    public static Set<String> poolNames(URL url) {
        ExtensionLoader<ThreadPool> loader = HAS_MODELS
                ? url.getOrDefaultFrameworkModel().getExtensionLoader(ThreadPool.class)
                : ExtensionLoader.getExtensionLoader(ThreadPool.class);
        return loader.getSupportedExtensions();
    }

    private static boolean has(String className) {
        try {
            Class.forName(className, false, URL.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}

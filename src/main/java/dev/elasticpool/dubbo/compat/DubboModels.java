package dev.elasticpool.dubbo.compat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.ExtensionLoader;
import org.apache.dubbo.common.utils.ConfigUtils;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.apache.dubbo.rpc.model.ProviderModel;
import org.apache.dubbo.rpc.model.ServiceModel;
import org.jspecify.annotations.Nullable;

/** Internal. Reaches Dubbo's configuration and extensions: static on 2.7, and in scope models later. Goes with 2.7. */
@SuppressWarnings("deprecation") // The static ways in are the only ones that 2.7 has.
public final class DubboModels {
    /** With no framework to own them, the beans last as long as Dubbo's classes do. */
    private static final Map<Class<?>, Object> BEANS_OF_27 = new ConcurrentHashMap<>();

    private DubboModels() {}

    /** The one instance of a type in the URL's framework, which drops it when it is destroyed. */
    public static <T> T frameworkBean(URL url, Class<T> type, Supplier<T> create) {
        return DubboRelease.HAS_MODELS
                ? url.getOrDefaultFrameworkModel().getBeanFactory().getOrRegisterBean(type, same -> create.get())
                : type.cast(BEANS_OF_27.computeIfAbsent(type, same -> create.get()));
    }

    /** The instances of a type in all the frameworks of this JVM. */
    public static <T> List<T> frameworkBeans(Class<T> type) {
        Stream<?> beans = DubboRelease.HAS_MODELS
                ? FrameworkModel.getAllInstances().stream()
                        .filter(framework -> !framework.isDestroyed())
                        .map(framework -> framework.getBeanFactory().getBean(type))
                : BEANS_OF_27.values().stream();
        return beans.filter(type::isInstance).map(type::cast).collect(Collectors.toList());
    }

    public static <T> ExtensionLoader<T> extensions(URL url, Class<T> type) {
        return DubboRelease.HAS_MODELS
                ? url.getOrDefaultModuleModel().getExtensionLoader(type)
                : ExtensionLoader.getExtensionLoader(type);
    }

    public static @Nullable Object attribute(URL url, String key) {
        return DubboRelease.HAS_URL_ATTRIBUTES ? url.getAttribute(key) : null;
    }

    /** The provider URL inside a registry URL, as configured and before any rule. Null for other URLs. */
    public static @Nullable URL providerUrlIn(URL url) {
        Object attribute = attribute(url, "export");
        if (attribute instanceof URL) {
            return (URL) attribute;
        }
        String encoded = url.getParameter("export");
        return encoded == null || !url.getProtocol().endsWith("registry") ? null : URL.valueOf(URL.decode(encoded));
    }

    /** The parameters set on the service itself. Its URL mixes them with the protocol's and the provider's. */
    public static Map<String, String> ownParameters(URL url) {
        Map<String, String> parameters;
        if (DubboRelease.HAS_MODELS) {
            ServiceModel model = url.getServiceModel();
            parameters = model == null || model.getConfig() == null
                    ? null
                    : model.getConfig().getParameters();
        } else {
            ProviderModel model = ApplicationModel.getProviderModel(url.getServiceKey());
            parameters = model == null || model.getServiceConfig() == null
                    ? null
                    : model.getServiceConfig().getParameters();
        }
        return parameters == null ? Collections.emptyMap() : parameters;
    }

    /** The properties and environment variables that Dubbo configures the URL's application from, as they were typed. */
    public static Map<String, String> properties(URL url) {
        List<Map<?, ?>> sources = new ArrayList<>();
        if (DubboRelease.HAS_MODELS) {
            sources.addAll(
                    url.getOrDefaultApplicationModel().getModelEnvironment().getConfigurationMaps());
        } else {
            Collections.addAll(sources, System.getProperties(), System.getenv(), propertiesFileOf27());
        }
        Map<String, String> properties = new HashMap<>();
        for (Map<?, ?> source : sources) {
            new HashMap<>(source)
                    .forEach((name, text) -> properties.putIfAbsent(String.valueOf(name), Objects.toString(text, "")));
        }
        return properties;
    }

    /** By reflection, as later releases have no such method to compile against. */
    private static Map<?, ?> propertiesFileOf27() {
        try {
            return (Map<?, ?>) ConfigUtils.class.getMethod("getProperties").invoke(null);
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException(absent);
        }
    }
}

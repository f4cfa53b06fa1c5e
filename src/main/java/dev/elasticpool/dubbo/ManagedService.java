package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.DubboModels;
import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.calls.Cap;
import dev.elasticpool.internal.pool.PoolKind;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.Setting;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.service.GenericService;
import org.apache.dubbo.rpc.support.RpcUtils;
import org.jspecify.annotations.Nullable;

/** Internal. A service that a pool of ours serves: its settings and its methods. It outlasts exports under new rules. */
public final class ManagedService {
    /** The name under which {@code ShedFilter} is an extension. */
    private static final String FILTER = "elastic-shed";

    /** A generic service's callers choose its methods' names. Those beyond this many count as one. */
    private static final int MOST_GENERIC_METHODS = 100;

    final String key;
    final URL configuredUrl;

    /** All that the service's URL configures, for its port too. */
    final Layer configured;

    /** The rules' values for this service and its methods. Written under the pool's lock. */
    volatile Layer rule = Layer.EMPTY;

    /** What the command has set for its methods. Written under the pool's lock. */
    volatile Layer byHand = Layer.EMPTY;

    final Cap cap = new Cap();

    volatile @Nullable ManagedPool pool;
    volatile @Nullable Exporter<?> firstExporter;

    private final Class<?> type;
    private final PoolKind kind;

    /** A service's own shed-late=false is kept apart from its URL, where a rule for the application overwrites it. */
    private final Layer optOut;

    /** By name as called. Filled by the first call to each, so that an export costs little. */
    private final Map<String, ServiceMethod> methods = new ConcurrentHashMap<>();

    private volatile Settings settings;
    private volatile @Nullable Boolean hasShedFilter;

    ManagedService(ServiceExport export, PoolKind kind, Layer configured) {
        this.key = export.serviceKey();
        this.configuredUrl = export.configured;
        this.configured = configured;
        this.type = export.type;
        this.kind = kind;
        boolean optsOut = filters().contains("-" + FILTER)
                || DubboModels.ownParameters(configuredUrl).entrySet().stream()
                        .anyMatch(entry -> Keys.named(entry.getKey()) == Keys.SHED_LATE
                                && "false".equals(UserText.keyword(String.valueOf(entry.getValue()))));
        optOut = optsOut ? Layer.of(Stream.of(Setting.of(Keys.SHED_LATE, false, Source.CONFIGURATION))) : Layer.EMPTY;
        settings = resolve(Layer.EMPTY);
    }

    public String name() {
        return UserText.printable(key);
    }

    public Settings settings() {
        return settings;
    }

    private Settings resolve(Layer poolWide) {
        return Settings.resolve(kind, configured.forService(), rule, poolWide.forService(), byHand, optOut);
    }

    /** Brings the values in force up to date, with what was set by hand for the whole pool. */
    synchronized void refresh(Layer poolWide) {
        settings = resolve(poolWide);
        cap.most = settings.get(Keys.MAX_RUNNING);
        methods.values().forEach(method -> method.configure(settings));
    }

    /** Whether any of its methods sheds. */
    boolean sheds() {
        return sheds(settings);
    }

    static boolean sheds(Settings now) {
        return now.get(Keys.SHED_LATE)
                || now.ofMethods().anyMatch(setting -> setting.key == Keys.SHED_LATE && setting.value.equals(true));
    }

    /** The methods that have had a call. */
    Stream<ServiceMethod> calledMethods() {
        return methods.values().stream().distinct();
    }

    /** A method's name in its own case, if the service has it or, being generic, has had a call to it. */
    Optional<String> spellingOf(String typed) {
        return Stream.concat(
                        overloads(typed).stream().map(Method::getName),
                        calledMethods().map(method -> method.name).filter(typed::equalsIgnoreCase))
                .findFirst();
    }

    boolean hasMethod(String name) {
        return type == GenericService.class || !overloads(name).isEmpty();
    }

    /** The method that a call is for, also behind a generic call. Names that the service lacks share one. */
    ServiceMethod method(Invocation call) {
        String name = String.valueOf(RpcUtils.getMethodName(call));
        ServiceMethod method = methods.get(name);
        return method == null ? addMethod(name) : method;
    }

    private synchronized ServiceMethod addMethod(String called) {
        boolean generic = type == GenericService.class;
        List<Method> overloads = generic ? Collections.emptyList() : overloads(called);
        boolean hasRoom = methods.size() < MOST_GENERIC_METHODS + type.getMethods().length;
        String name = !overloads.isEmpty()
                ? overloads.get(0).getName()
                : generic && hasRoom ? UserText.label(called) : ServiceMethod.OTHERS;
        ServiceMethod method = methods.computeIfAbsent(name, same -> {
            ServiceMethod fresh = new ServiceMethod(this, name, overloads);
            fresh.configure(settings);
            return fresh;
        });
        if (hasRoom && called.length() <= UserText.LONGEST_LABEL) {
            methods.put(called, method);
        }
        return method;
    }

    /** Ignores case, since a protobuf method is SayHello on the wire and sayHello in Java. */
    private List<Method> overloads(String name) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equalsIgnoreCase(name))
                .collect(Collectors.toList());
    }

    /** Whether {@code ShedFilter} stands between us and the handler. A filter list or a shaded jar can drop it. */
    boolean hasShedFilter() {
        Boolean has = hasShedFilter;
        if (has == null) {
            List<String> filters = filters();
            has = DubboRelease.ORDERS_WRAPPERS
                    && isShedFilterLoaded(configuredUrl)
                    && !filters.contains("-" + FILTER)
                    && (filters.contains(FILTER) || !filters.contains("-default"));
            hasShedFilter = has;
        }
        return has;
    }

    static boolean isShedFilterLoaded(URL url) {
        return DubboModels.extensions(url, Filter.class).hasExtension(FILTER);
    }

    private List<String> filters() {
        return Arrays.asList(
                configuredUrl.getParameter("service.filter", "").trim().split("\\s*,\\s*", -1));
    }
}

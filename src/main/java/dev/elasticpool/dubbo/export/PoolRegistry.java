package dev.elasticpool.dubbo.export;

import dev.elasticpool.dubbo.compat.DubboModels;
import dev.elasticpool.dubbo.report.OverloadLog;
import dev.elasticpool.dubbo.report.RejectionPolicy;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ExecutorAccess;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.VirtualThreads;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import dev.elasticpool.settings.StartUpValues;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadlocal.NamedInternalThreadFactory;
import org.apache.dubbo.rpc.Invoker;

/** Internal. The pools and ports of one Dubbo framework, which owns this and drops it when it is destroyed. */
public final class PoolRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(PoolRegistry.class);

    /** Dubbo applies the URL's threads through the setters in each export: unchecked, and apart from its rule. */
    final Set<Thread> exportingThreads = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Port> ports = new ConcurrentHashMap<>();
    private final Map<ThreadPoolExecutor, ManagedPool> pools = new ConcurrentHashMap<>();
    private final BiConsumer<KnownPool, URL> onStart;

    /** {@code onStart} hears of each pool, with the URL that it was built for. */
    public PoolRegistry(BiConsumer<KnownPool, URL> onStart) {
        this.onStart = onStart;
    }

    /**
     * The running pools of every framework in this JVM, since only one of them can have the QoS port.
     *
     * @param unobservedToo whether to list those of Dubbo's own that have never been observed
     */
    public static List<KnownPool> allPools(boolean unobservedToo) {
        return DubboModels.frameworkBeans(PoolRegistry.class).stream()
                .flatMap(registry -> Stream.<KnownPool>concat(
                        registry.pools.values().stream(),
                        registry.ports.values().stream()
                                .map(port -> port.observed)
                                .filter(pool -> pool != null && (unobservedToo || pool.wasEverObserved()))))
                .sorted(Comparator.comparing(pool -> pool.id))
                .collect(Collectors.toList());
    }

    /** Takes on a service that runs on a port's shared pool of Dubbo's, and returns the invoker to export. */
    <T> Invoker<T> observe(Port port, ServiceExport export, Invoker<T> invoker) {
        synchronized (port) {
            ObservedPool pool = port.observed == null ? new ObservedPool(export, onStart) : port.observed;
            pool.port = port;
            Invoker<T> observed = pool.exporting(export, invoker);
            port.observed = pool;
            return observed;
        }
    }

    void stopObserving(Port port, ServiceExport export) {
        synchronized (port) {
            if (port.observed != null && port.observed.unexported(export.serviceKey())) {
                port.observed = null;
            }
        }
    }

    /** Whether a pool of ours serves a provider's URL. */
    public boolean serves(URL url) {
        return port(url).services.containsKey(url.getServiceKey());
    }

    boolean servesOnAnyPort(URL url) {
        return ports.values().stream().anyMatch(port -> port.services.containsKey(url.getServiceKey()));
    }

    Port port(URL url) {
        return ports.computeIfAbsent(url.getPort(), Port::new);
    }

    static boolean isConsumer(URL url) {
        return ManagedPool.CONSUMER.equalsIgnoreCase(url.getParameter("side"));
    }

    /** Builds the pool that Dubbo asks for, or throws {@link IllegalArgumentException} for a bad setting. */
    public ElasticExecutor create(PoolKind kind, URL url) {
        Port port = isConsumer(url) ? null : port(url);
        // Rules are applied afterwards, so that a bad one cannot stop start-up and a deleted one can be undone.
        ServiceExport export = port == null ? null : port.exporting.get();
        Map<String, String> parameters = new HashMap<>((export == null ? url : export.configured).getParameters());
        if (port == null) {
            dropProvidersKeys(parameters);
        }
        Layer layer = StartUpValues.forNewPool(kind, parameters, port == null ? LOG::warn : port::warnOnce);
        Settings settings = Settings.resolve(kind, layer);

        String name = threadName(url);
        Pool built = new Pool(
                name,
                settings.spec(),
                new NamedInternalThreadFactory(name, true),
                new ThreadPoolExecutor.AbortPolicy(),
                LOG::error,
                Platform.SYSTEM);
        String id = port == null ? ManagedPool.CONSUMER : String.valueOf(port.number);
        OverloadLog log = new OverloadLog(id, built, url);
        built.setRejectionHandler(new RejectionPolicy(url, log));
        ElasticExecutor executor = ExecutorAccess.around(built);
        boolean provisional = export != null && export.isDubbosOwn();
        ManagedPool pool = new ManagedPool(id, executor, layer.forPort(), log, provisional);
        // On Triple a second application gets a pool for the port too, though the first one's takes the calls.
        if (port != null && port.runningPool() == null) {
            port.pool = pool;
            pool.port = port;
        }
        if (port != null && export != null) {
            pool.openGate();
        }
        start(pool, url, port == null ? Layer.EMPTY : layer);
        if (port != null && export == null) {
            SettingWarnings.ofUnwatchedPool(port, layer);
        }
        return executor;
    }

    /** A consumer's URL also holds what its provider has published, which must not stop the consumer. */
    private static void dropProvidersKeys(Map<String, String> parameters) {
        parameters.keySet().removeIf(name -> name.contains(".") && Keys.named(name) == null);
        if (!VirtualThreads.SUPPORTED
                && parameters.keySet().removeIf(name -> Keys.named(name) == Keys.VIRTUAL_THREADS)) {
            LOG.warn(SettingWarnings.noEffect(
                    Keys.VIRTUAL_THREADS.name, "this consumer runs on JDK " + VirtualThreads.JDK + "."));
        }
    }

    /** Takes on a pool that a service built for itself, unless that has been done. */
    synchronized ManagedPool adopt(ElasticExecutor executor, ServiceExport export, Layer configured) {
        ManagedPool pool = pools.get(executor);
        if (pool == null) {
            OverloadLog log = new OverloadLog(export.serviceName(), Pool.behind(executor), export.merged);
            Pool.behind(executor).onRefusal(refusal -> log.refused(executor, refusal));
            // Its sizes are its builder's. Those in the URL are the port's.
            Layer layer =
                    configured.forPort().plus(Layer.of(Pool.behind(executor).spec(), Source.BUILDER));
            pool = new ManagedPool(export.serviceName(), executor, layer, log, false);
            pool.openGate();
            start(pool, export.merged, configured);
        }
        return pool;
    }

    private void start(ManagedPool managed, URL url, Layer firstService) {
        pools.put(managed.executor, managed);
        managed.pool.onTermination(() -> pools.remove(managed.executor));
        managed.pool.routeSetters(edit -> {
            if (!exportingThreads.contains(Thread.currentThread())) {
                managed.changeBySetter(edit);
            }
        });
        onStart.accept(managed, url);
        managed.logStart(firstService.forService());
    }

    /** Dubbo has added the address by now. On 3.x the name may come as an attribute. */
    private static String threadName(URL url) {
        Object attribute = DubboModels.attribute(url, Keys.THREAD_NAME.name);
        String name = url.getParameter(Keys.THREAD_NAME.name, attribute == null ? "Dubbo" : attribute.toString());
        return UserText.printable(UserText.trim(name));
    }
}

package dev.elasticpool.admin;

import dev.elasticpool.config.DubboLine;
import dev.elasticpool.config.Settings;
import dev.elasticpool.config.ShedSettings;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.PoolKind;
import dev.elasticpool.internal.pool.PoolSpec;
import dev.elasticpool.overload.RejectionPolicy;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadlocal.NamedInternalThreadFactory;
import org.jspecify.annotations.Nullable;

/** Internal. Builds the pools that Dubbo asks for, and knows those that are running in this JVM. */
public final class Pools {
    static final String CONSUMER = "consumer";

    private static final Logger LOG = LoggerFactory.getLogger(Pools.class);

    /** By {@link #placeOf place}. */
    private static final Map<Object, ManagedPool> RUNNING = new ConcurrentHashMap<>();

    /** Not by thread: Dubbo opens the port first, and an early connection makes an I/O thread ask for the pool. */
    private static final Map<Object, Export> EXPORTING = new ConcurrentHashMap<>();

    private static final ThreadLocal<@Nullable Export> EXPORTING_HERE = new ThreadLocal<>();

    private Pools() {}

    /** Builds a pool, or throws {@link IllegalArgumentException} for a bad setting. */
    public static ElasticExecutor create(PoolKind kind, URL url) {
        // Rules are applied afterwards, so that a bad one cannot stop start-up and a deleted one can be undone.
        Export export = EXPORTING.get(placeOf(url));
        URL configured = export == null ? url : export.configured;
        PoolSpec spec = Settings.of(kind, configured);
        boolean shedLate = !isConsumer(url) && ShedSettings.read(configured).isOn(null);
        String name = Settings.threadName(url);
        RejectionPolicy policy = new RejectionPolicy(name, url);
        ElasticExecutorBuilder builder = kind == PoolKind.EAGER
                ? ElasticExecutor.eager()
                : kind == PoolKind.AGGRESSIVE ? ElasticExecutor.aggressive() : ElasticExecutor.adaptiveCore();
        if (kind == PoolKind.ADAPTIVE_CORE && spec.backlogPolicy) {
            builder.backlogPolicy(Duration.ofNanos(spec.intervalNanos), spec.step, spec.backlog);
        }
        ElasticExecutor executor = builder.name(name)
                .threads(spec.threads)
                .coreThreads(spec.coreThreads)
                .threadFactory(new NamedInternalThreadFactory(name, true))
                .rejectionHandler(policy)
                .failureLogger((message, failure) -> LOG.error(message, failure))
                .build();
        Pool.behind(executor).change(draft -> Settings.write(Settings.all(spec), draft));
        policy.attach(executor);
        String id = isConsumer(url) ? CONSUMER : String.valueOf(url.getPort());
        manage(new ManagedPool(id, executor, export != null && export.isInternal()), url, shedLate);
        return executor;
    }

    /** Takes on a pool that a service built for itself, unless that has been done. */
    static synchronized void adopt(ElasticExecutor executor, Export export) {
        if (!RUNNING.containsKey(executor)) {
            boolean shedLate = ShedSettings.read(export.configured).isOn(null);
            manage(new ManagedPool(export.serviceName(), executor, false), export.merged, shedLate);
        }
    }

    private static void manage(ManagedPool pool, URL url, boolean shedLate) {
        Object place = placeOf(url);
        RUNNING.put(place, pool);
        Pool.behind(pool.executor).onTermination(() -> RUNNING.remove(place, pool));
        Pool.behind(pool.executor).routeSetters(edit -> {
            // During an export Dubbo applies the URL's threads through the setters: unchecked, apart from the rest of
            // its rule, and again after every unrelated change.
            if (EXPORTING_HERE.get() == null) {
                pool.setter(edit);
            }
        });
        if (DubboLine.HAS_METRICS) {
            PoolMetrics.register(pool, url);
        }
        pool.logStart(shedLate);
    }

    /** Runs Dubbo's part of an export. */
    static <T> T during(Export export, Supplier<T> action) {
        Object place = placeOf(export.merged);
        Export outer = EXPORTING_HERE.get(); // Triple exports its built-in services from inside an export.
        EXPORTING.putIfAbsent(place, export);
        EXPORTING_HERE.set(export);
        try {
            return action.get();
        } finally {
            EXPORTING_HERE.set(outer);
            EXPORTING.remove(place, export);
        }
    }

    /** The pool of ours that serves a URL, if any does. */
    static @Nullable ManagedPool serving(URL url) {
        ManagedPool pool = RUNNING.get(placeOf(url));
        return pool == null || pool.executor.isShutdown() ? null : pool;
    }

    static List<ManagedPool> all() {
        return RUNNING.values().stream()
                .sorted(Comparator.comparing(pool -> pool.id))
                .collect(Collectors.toList());
    }

    static boolean isConsumer(URL url) {
        return CONSUMER.equalsIgnoreCase(url.getParameter("side"));
    }

    /** An application has one pool for its consumers and one for each port. A service may bring its own. */
    private static Object placeOf(URL url) {
        String application = url.getParameter("application", "");
        if (isConsumer(url)) {
            return application + ":" + CONSUMER;
        }
        Object own = Export.ownExecutor(url);
        return own == null ? application + ":" + url.getPort() : own;
    }
}

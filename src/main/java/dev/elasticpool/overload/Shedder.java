package dev.elasticpool.overload;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.config.ShedSettings;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.policy.LateRule;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.Pool;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;
import org.jspecify.annotations.Nullable;

/** Internal. Runs or sheds the calls of one pool's services. */
public final class Shedder {
    private static final Logger LOG = LoggerFactory.getLogger(Shedder.class);
    private static final Map<ElasticExecutor, Shedder> OF_POOL = new ConcurrentHashMap<>();

    private final ElasticExecutor pool;
    private final LateRule rule = new LateRule();
    private final Map<String, Service> services = new ConcurrentHashMap<>();
    private final Reporter reporter;
    private volatile @Nullable Boolean poolWide;
    private volatile String lastMessage = "";

    private static final class Service {
        final ShedSettings settings;

        /** Filled from the interface and then only read, so callers cannot grow it with names of their own. */
        final Map<String, AtomicLong> leastRunNanos = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        Service(ShedSettings settings, Class<?> type) {
            this.settings = settings;
            for (Method method : type.getMethods()) {
                leastRunNanos.put(method.getName(), new AtomicLong());
            }
        }
    }

    private Shedder(ElasticExecutor pool) {
        this.pool = pool;
        reporter = new Reporter(
                pool.getName(),
                count -> LOG.warn("Pool " + pool.getName() + ": " + count
                        + " calls shed since the last report. The latest: " + lastMessage));
    }

    /** Makes a pool's shedder, which lasts until the pool ends. */
    public static Shedder attachTo(ElasticExecutor pool) {
        Shedder shedder = new Shedder(pool);
        OF_POOL.put(pool, shedder);
        Pool.behind(pool).onTermination(() -> {
            OF_POOL.remove(pool);
            shedder.reporter.flush();
        });
        return shedder;
    }

    static @Nullable Shedder of(ElasticExecutor pool) {
        return OF_POOL.get(pool);
    }

    public void putService(String serviceKey, Class<?> type, ShedSettings settings) {
        services.put(serviceKey, new Service(settings, type));
    }

    public void removeService(String serviceKey) {
        services.remove(serviceKey);
    }

    /** Overrides the services' values, or with null returns to them. Opt-outs and methods' values stay. */
    public void setPoolWide(@Nullable Boolean on) {
        poolWide = on;
    }

    /** Returns "true" or "false", or "some" if the services differ. */
    public String describe() {
        long on = services.values().stream()
                .filter(service -> service.settings.isOn(poolWide))
                .count();
        return on == 0 ? "false" : on == services.size() ? "true" : "some";
    }

    Result invoke(CurrentTask task, Invoker<?> invoker, Invocation call) {
        Service service = services.get(invoker.getUrl().getServiceKey());
        if (service == null || !service.settings.isEverOn(poolWide)) {
            return invoker.invoke(call);
        }
        long start = System.nanoTime();
        long waited = start - task.submittedAt();
        int waiting = pool.getQueue().size();
        rule.started(start, waited, waiting);

        String method = Calls.methodName(call);
        AtomicLong leastRun = method == null ? null : service.leastRunNanos.get(method);
        long timeout = Calls.timeoutNanos(call);
        if (leastRun != null
                && timeout > 0
                && rule.isLate(start, waited, timeout, leastRun.get(), waiting, pool.getPoolSize())
                && service.settings.isOn(poolWide, method)
                && Calls.awaitsOneAnswer(invoker, call)) {
            task.markShed();
            throw shed(invoker, method, waited, timeout);
        }
        try {
            return invoker.invoke(call);
        } finally {
            long ran = System.nanoTime() - start;
            rule.served(ran);
            if (leastRun != null) {
                leastRun.updateAndGet(least -> LateRule.nextLeastRun(least, ran));
            }
        }
    }

    private RpcException shed(Invoker<?> invoker, String method, long waited, long timeout) {
        String message = "Call shed: the provider is overloaded, and did not run "
                + UserText.printable(invoker.getUrl().getServiceKey() + "." + method)
                + ". It had waited " + NANOSECONDS.toMillis(waited) + " ms of its " + NANOSECONDS.toMillis(timeout)
                + " ms timeout in pool " + pool.getName() + ". It is safe to retry on another provider.";
        lastMessage = message;
        reporter.count();
        // Exactly this class: Triple serialises it, and a consumer that cannot read it drops the connection.
        // This code reaches gRPC clients as UNAVAILABLE, which they may retry. So would LIMIT_EXCEEDED_EXCEPTION, but a
        // consumer's actives filter takes that for its own refusal, and never gives the slot back.
        RpcException error = new RpcException(RpcException.NETWORK_EXCEPTION, message);
        error.setStackTrace(new StackTraceElement[0]);
        return error;
    }
}

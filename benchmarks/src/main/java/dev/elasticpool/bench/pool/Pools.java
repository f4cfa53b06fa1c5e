package dev.elasticpool.bench.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadlocal.NamedInternalThreadFactory;
import org.apache.dubbo.common.threadpool.ThreadPool;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;

/**
 * Makes each pool with the same limits: no core threads, a keep-alive of a minute, and {@link #QUEUE} queued tasks.
 * {@code fixed} and {@code cached} have no queue, as by default; Dubbo's {@code virtual} has no limits.
 */
public final class Pools {
    public static final int THREADS = 200;
    public static final boolean HAS_VIRTUAL = Runtime.version().feature() >= 21;

    /** {@code eager} from another release's jar, which only a JVM of its own can load. */
    static final String BASELINE = "baseline";

    static final String BASELINE_JAR = System.getProperty("bench.baseline");
    static final int QUEUE = 1000;
    static final List<String> OURS = List.of("eager", "aggressive", "adaptive-core");

    private static final int ALIVE_MILLIS = 60_000;

    private Pools() {}

    /** The pools that this JDK can run. */
    public static List<String> names() {
        List<String> names = new ArrayList<>(List.of("fixed", "eager", "adaptive-core", "aggressive"));
        names.addAll(List.of("fixed-queue", "cached", "stock-eager", "tomcat", "jetty", "jboss"));
        if (HAS_VIRTUAL) {
            names.addAll(List.of("eager-virtual", "virtual"));
        }
        if (BASELINE_JAR != null) {
            names.add(BASELINE);
        }
        names.add("no-pool");
        return names;
    }

    /** The settings, separated by spaces, of a pool that Dubbo loads by name. */
    public static Optional<String> dubboSettings(String name, int threads) {
        String queue = " queues=" + QUEUE;
        String size = " threads=" + threads;
        return switch (name) {
            case "eager", "aggressive", "adaptive-core", "stock-eager" ->
                Optional.of("threadpool=" + name + size + queue);
            case BASELINE -> dubboSettings("eager", threads);
            case "eager-virtual" -> dubboSettings("eager", threads).map(eager -> eager + " virtual-threads=true");
            case "virtual" -> Optional.of("threadpool=virtual");
            case "fixed", "cached" -> Optional.of("threadpool=" + name + size);
            case "fixed-queue" -> Optional.of("threadpool=fixed" + size + queue);
            default -> Optional.empty();
        };
    }

    public static ExecutorService create(String name, int threads) {
        ThreadFactory factory = new NamedInternalThreadFactory(name, true);
        return switch (name) {
            case "tomcat" -> tomcat(threads, factory);
            case "jetty" -> jetty(threads, factory);
            case "jboss" -> jboss(threads, factory);
            case "no-pool" -> new PlainExecutor(Runnable::run, () -> {});
            default -> throughDubbo(name, dubboSettings(name, threads).orElseThrow());
        };
    }

    /** Loads the pool as a provider does, so ours run as shipped: statistics, rejection policy and all. */
    private static ExecutorService throughDubbo(String name, String settings) {
        ApplicationModel application = ApplicationModel.defaultModel();
        URL url = URL.valueOf("dubbo://127.0.0.1:20880/bench?threadname=" + name + "&" + settings.replace(' ', '&'))
                .setScopeModel(application);
        ExecutorService pool = (ExecutorService) application
                .getExtensionLoader(ThreadPool.class)
                .getExtension(url.getParameter("threadpool"))
                .getExecutor(url);
        if (OURS.contains(url.getParameter("threadpool"))
                != pool.getClass().getName().startsWith("dev.elasticpool.")) {
            throw new IllegalStateException("Dubbo made the wrong pool for " + name + ": " + pool.getClass());
        }
        return pool;
    }

    private static ExecutorService tomcat(int threads, ThreadFactory factory) {
        TaskQueue queue = new TaskQueue(QUEUE);
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(0, threads, ALIVE_MILLIS, TimeUnit.MILLISECONDS, queue, factory);
        queue.setParent(pool);
        return pool;
    }

    /** With no reserved threads, which serve only {@code tryExecute}. */
    private static ExecutorService jetty(int threads, ThreadFactory factory) {
        QueuedThreadPool pool =
                new QueuedThreadPool(threads, 0, ALIVE_MILLIS, 0, new BlockingArrayQueue<>(QUEUE), null, factory);
        LifeCycle.start(pool);
        return new PlainExecutor(pool, () -> LifeCycle.stop(pool));
    }

    /** With no resistance to growth, so that it starts a thread before it queues. */
    private static ExecutorService jboss(int threads, ThreadFactory factory) {
        return new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(0)
                .setMaximumPoolSize(threads)
                .setGrowthResistance(0)
                .setMaximumQueueSize(QUEUE)
                .setKeepAliveTime(Duration.ofMillis(ALIVE_MILLIS))
                .setThreadFactory(factory)
                .setRegisterMBean(false)
                .build();
    }

    static void stop(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        if (!pool.awaitTermination(60, TimeUnit.SECONDS)) {
            throw new IllegalStateException("The pool did not stop");
        }
    }
}

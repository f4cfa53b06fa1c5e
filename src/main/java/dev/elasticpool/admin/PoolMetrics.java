package dev.elasticpool.admin;

import static org.apache.dubbo.metrics.model.MetricsCategory.THREAD_POOL;

import dev.elasticpool.dubbo.ManagedPool;
import dev.elasticpool.dubbo.MethodFigures;
import dev.elasticpool.dubbo.PoolSnapshot;
import dev.elasticpool.internal.calls.CallFigures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongBiFunction;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.beans.factory.ScopeBeanFactory;
import org.apache.dubbo.metrics.collector.DefaultMetricsCollector;
import org.apache.dubbo.metrics.collector.sample.MetricsSampler;
import org.apache.dubbo.metrics.model.ThreadPoolRejectMetric;
import org.apache.dubbo.metrics.model.sample.CounterMetricSample;
import org.apache.dubbo.metrics.model.sample.GaugeMetricSample;
import org.apache.dubbo.metrics.model.sample.MetricSample;
import org.apache.dubbo.metrics.report.MetricsReporter;
import org.jspecify.annotations.Nullable;

/** Internal. One pool's series in Dubbo's metrics. It touches no Micrometer class. Loaded on Dubbo 3.2 and later only. */
public final class PoolMetrics implements MetricsSampler {
    private static final String PREFIX = "dubbo.thread.pool.";
    private static final String[] QUANTILES = {"0.5", "0.9", "0.99"};

    /** The histograms' upper bounds, in seconds. */
    private static final String[] BOUNDS = {
        "0.0001", "0.00025", "0.0005", "0.001", "0.0025", "0.005", "0.01", "0.025", "0.05", "0.1", "0.25", "0.5", "1.0",
        "2.5", "5.0", "10.0", "30.0", "60.0", "+Inf"
    };

    private static final int MOST_METHODS = 200;
    private static final int MOST_CALLERS = 20;

    /** A caller gets series only while it is among this many of the heaviest. */
    private static final int HEAVIEST_CALLERS = 5;

    private final DefaultMetricsCollector collector;
    private final Map<String, String> poolTags;
    private final Scrape scrape = new Scrape(this::look);

    /** Touched under the scrape's lock. */
    private final SeriesChoice methods = new SeriesChoice(MOST_METHODS);

    private final SeriesChoice callers = new SeriesChoice(MOST_CALLERS);

    /** A series stays with its first source, so a pool that is built again on its port takes over the old sampler. */
    private volatile ManagedPool pool;

    /** The thread that is telling Dubbo of new series. It must not replace the snapshot of the scrape in progress. */
    private volatile @Nullable Thread announcer;

    /** Made once and kept, since Micrometer holds what it reads by weak references. */
    private final List<MetricSample> samples = new CopyOnWriteArrayList<>();

    public static void register(ManagedPool pool, URL url) {
        ScopeBeanFactory beans = url.getOrDefaultApplicationModel().getBeanFactory();
        DefaultMetricsCollector collector = beans.getBean(DefaultMetricsCollector.class);
        if (collector == null || !collector.isCollectEnabled()) {
            return;
        }
        // Asked for a name that it lacks, Dubbo returns the only bean of the type, or throws if there are more.
        PoolMetrics metrics = beans.getBeansOfType(PoolMetrics.class).stream()
                .filter(known -> known.pool.id.equals(pool.id))
                .findFirst()
                .orElse(null);
        if (metrics == null) {
            metrics = new PoolMetrics(collector, pool);
            beans.registerBean(pool.id, metrics);
            collector.addSampler(metrics);
        }
        metrics.pool = pool;
    }

    private PoolMetrics(DefaultMetricsCollector collector, ManagedPool pool) {
        this.collector = collector;
        this.pool = pool;
        // The name and tags of Dubbo's own series for this pool, so that queries can join them.
        boolean consumer = pool.id.equals(ManagedPool.CONSUMER);
        String name = consumer ? "DubboClientHandler-" + Integer.MAX_VALUE : "DubboServerHandler-" + pool.id;
        poolTags = new ThreadPoolRejectMetric(collector.getApplicationName(), name).getTags();
        addPool(poolTags);
    }

    // The series

    private void addPool(Map<String, String> tags) {
        // Dubbo registers this series only after the first refusal, if at all. The first to register it supplies it.
        gauge("reject.thread.count", "Thread Pool Reject Thread Count", tags, now -> (double) pool.refusals());
        gauge("limit", "Threads that may run", tags, now -> now.statistics.limit());
        gauge("oldest.running.seconds", "Age of the oldest running task", tags, now -> seconds(now.oldestRunningNanos));
        gauge("oldest.waiting.seconds", "Age of the oldest waiting task", tags, now -> seconds(now.oldestWaitingNanos));
        counter("completed", "Tasks finished, shed calls included", tags, now -> (double) now.statistics.completed());
        counter("shed", "Calls shed for being late", tags, now -> (double) now.statistics.shed());
        ToDoubleFunction<PoolSnapshot> waited = now -> seconds(now.statistics.totalQueueWait());
        ToDoubleFunction<PoolSnapshot> busy = now -> seconds(now.statistics.totalRunTime());
        counter("waited.seconds", "Time that tasks spent queued", tags, waited);
        counter("busy.seconds", "Time that served tasks spent running", tags, busy);
        histogram("wait.seconds", "Queue waits", PoolSnapshot::waitsUpTo, waited);
        histogram("run.seconds", "Run times", PoolSnapshot::runsUpTo, busy);
        for (String quantile : QUANTILES) {
            double percent = 100 * Double.parseDouble(quantile);
            Map<String, String> tagged = tagged("quantile", quantile);
            gauge("queue.wait.seconds", "Recent queue wait", tagged, now -> seconds(now.statistics.queueWait(percent)));
            gauge("run.time.seconds", "Recent run time", tagged, now -> seconds(now.statistics.runTime(percent)));
        }
    }

    /** Dubbo's samplers have no histogram, and a counter's name would end in _total. So these are gauges that only rise. */
    private void histogram(
            String name, String help, ToLongBiFunction<PoolSnapshot, Long> upTo, ToDoubleFunction<PoolSnapshot> sum) {
        for (String bound : BOUNDS) {
            long nanos = bound.equals("+Inf") ? Long.MAX_VALUE : Math.round(Double.parseDouble(bound) * 1e9);
            gauge(name + ".bucket", help, tagged("le", bound), now -> (double) upTo.applyAsLong(now, nanos));
        }
        gauge(name + ".count", help, poolTags, now -> (double) upTo.applyAsLong(now, Long.MAX_VALUE));
        gauge(name + ".sum", help, poolTags, sum);
    }

    private void addMethod(String name) {
        Map<String, String> tags = tagged("method", name);
        Function<ToDoubleFunction<MethodFigures>, ToDoubleFunction<PoolSnapshot>> of = read -> now -> {
            MethodFigures method = scrape.method(name);
            return method == null ? 0 : read.applyAsDouble(method);
        };
        gauge("method.running", "Calls that hold a thread", tags, of.apply(method -> method.all.running));
        gauge("method.waiting", "Calls that wait", tags, of.apply(method -> method.all.waiting));
        gauge(
                "method.oldest.running.seconds",
                "Age of the oldest running call",
                tags,
                of.apply(method -> seconds(method.all.oldestRunningNanos)));
        gauge("method.limit", "Calls that may be in flight", tags, of.apply(method -> method.limit));
        rising("method.served", "Calls run", tags, of.apply(method -> (double) method.served));
        rising("method.shed", "Calls shed", tags, of.apply(method -> (double) method.shed));
        rising("method.refused", "Calls refused", tags, of.apply(method -> (double) method.refused));
        rising("method.busy.seconds", "Thread time of the calls run", tags, of.apply(each -> seconds(each.busyNanos)));
    }

    private void addCaller(String name) {
        Map<String, String> tags = tagged("caller", name);
        Function<ToDoubleFunction<CallFigures>, ToDoubleFunction<PoolSnapshot>> of =
                read -> now -> read.applyAsDouble(now.callers.getOrDefault(name, CallFigures.NONE));
        gauge("caller.running", "Calls that hold a thread", tags, of.apply(caller -> caller.running));
        gauge("caller.waiting", "Calls that wait", tags, of.apply(caller -> caller.waiting));
        rising("caller.served", "Calls run", tags, of.apply(caller -> (double) caller.served()));
        rising("caller.shed", "Calls shed", tags, of.apply(caller -> (double) caller.shed()));
        rising("caller.refused", "Calls refused", tags, of.apply(caller -> (double) caller.refused()));
    }

    private Map<String, String> tagged(String label, String value) {
        Map<String, String> tags = new HashMap<>(poolTags);
        tags.put(label, value);
        return tags;
    }

    private void gauge(String name, String help, Map<String, String> tags, ToDoubleFunction<PoolSnapshot> read) {
        samples.add(new GaugeMetricSample<>(
                PREFIX + name, help, tags, THREAD_POOL, scrape.reading(read), Number::doubleValue));
    }

    private void counter(String name, String help, Map<String, String> tags, ToDoubleFunction<PoolSnapshot> read) {
        samples.add(new CounterMetricSample<>(PREFIX + name, help, tags, THREAD_POOL, scrape.reading(read)));
    }

    /** A counter of the rises in a total, which itself falls when idle lanes are dropped or a service is unexported. */
    private void rising(String name, String help, Map<String, String> tags, ToDoubleFunction<PoolSnapshot> read) {
        counter(name, help, tags, new ToDoubleFunction<PoolSnapshot>() {
            private double last;
            private double lost;

            @Override
            public double applyAsDouble(PoolSnapshot now) {
                double total = read.applyAsDouble(now);
                lost += Math.max(0, last - total);
                last = total;
                return lost + total;
            }
        });
    }

    private static double seconds(Duration duration) {
        return seconds(duration.toNanos());
    }

    private static double seconds(long nanos) {
        return (double) nanos / 1e9;
    }

    // Getting them exported

    /** Takes a snapshot, and gives series to the methods and callers that are new in it. */
    private PoolSnapshot look() {
        PoolSnapshot now = pool.snapshot();
        int before = samples.size();
        now.methods.stream()
                .filter(method -> methods.adds(method.name, method.all))
                .forEachOrdered(method -> addMethod(method.name));
        now.callers.entrySet().stream()
                .limit(HEAVIEST_CALLERS)
                .filter(caller -> callers.adds(caller.getKey(), caller.getValue()))
                .forEachOrdered(caller -> addCaller(caller.getKey()));
        if (samples.size() > before) {
            announce();
        }
        return now;
    }

    /** Only Dubbo's own endpoint asks for new series as it is scraped. Any other would wait up to a minute for them. */
    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, Dubbo's timer asks again.
    private void announce() {
        // On another thread, since this one may be in the middle of Micrometer's walk over its meters.
        CompletableFuture.runAsync(() -> {
            announcer = Thread.currentThread();
            try {
                ScopeBeanFactory beans = collector.getApplicationModel().getBeanFactory();
                beans.getBeansOfType(MetricsReporter.class).forEach(MetricsReporter::resetIfSamplesChanged);
            } finally {
                announcer = null;
            }
        });
    }

    @Override
    public List<MetricSample> sample() {
        return collector.isThreadpoolCollectEnabled() ? new ArrayList<>(samples) : new ArrayList<>();
    }

    /** Stays true until each series has been read, since Dubbo can lose a change that it is told of once. */
    @Override
    public boolean calSamplesChanged() {
        if (!collector.isThreadpoolCollectEnabled()) {
            return false;
        }
        if (!Thread.currentThread().equals(announcer)) {
            scrape.begin();
        }
        return scrape.hasUnread();
    }
}

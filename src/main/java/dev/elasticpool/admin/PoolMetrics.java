package dev.elasticpool.admin;

import static org.apache.dubbo.metrics.model.MetricsCategory.THREAD_POOL;

import dev.elasticpool.dubbo.ManagedPool;
import dev.elasticpool.executor.PoolStatistics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.beans.factory.ScopeBeanFactory;
import org.apache.dubbo.metrics.collector.DefaultMetricsCollector;
import org.apache.dubbo.metrics.collector.sample.MetricsSampler;
import org.apache.dubbo.metrics.model.ThreadPoolRejectMetric;
import org.apache.dubbo.metrics.model.sample.CounterMetricSample;
import org.apache.dubbo.metrics.model.sample.GaugeMetricSample;
import org.apache.dubbo.metrics.model.sample.MetricSample;

/** Internal. One pool's series in Dubbo's metrics. It touches no Micrometer class. Loaded on Dubbo 3.2 and later only. */
public final class PoolMetrics implements MetricsSampler {
    private static final String PREFIX = "dubbo.thread.pool.";
    private static final String[] QUANTILES = {"0.5", "0.9", "0.99"};

    private final DefaultMetricsCollector collector;

    /** A series stays with its first source, so a pool that is built again on its port takes over the old sampler. */
    private volatile ManagedPool pool;

    /** Made once and kept, since Micrometer holds what it reads by weak references. */
    private final List<MetricSample> samples = new ArrayList<>();

    public static void register(ManagedPool pool, URL url) {
        ScopeBeanFactory beans = url.getOrDefaultApplicationModel().getBeanFactory();
        DefaultMetricsCollector collector = beans.getBean(DefaultMetricsCollector.class);
        if (collector == null || !collector.isCollectEnabled()) {
            return;
        }
        PoolMetrics metrics = beans.getBean(pool.id, PoolMetrics.class);
        // Asked for a name that it lacks, Dubbo returns the only bean of the type.
        if (metrics == null || !metrics.pool.id.equals(pool.id)) {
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
        Map<String, String> tags = new ThreadPoolRejectMetric(collector.getApplicationName(), name).getTags();

        // Dubbo registers this series only after the first refusal, if at all. The first to register it supplies it.
        gauge("reject.thread.count", "Thread Pool Reject Thread Count", tags, now -> (double) this.pool.refusals());
        gauge("limit", "Threads that may run", tags, PoolStatistics::limit);
        counter("completed", "Tasks finished, shed calls included", tags, now -> (double) now.completed());
        counter("shed", "Calls shed for being late", tags, now -> (double) now.shed());
        counter("waited.seconds", "Time that tasks spent queued", tags, now -> seconds(now.totalQueueWait()));
        counter("busy.seconds", "Time that served tasks spent running", tags, now -> seconds(now.totalRunTime()));
        for (String quantile : QUANTILES) {
            double percent = 100 * Double.parseDouble(quantile);
            Map<String, String> tagged = new HashMap<>(tags);
            tagged.put("quantile", quantile);
            gauge("queue.wait.seconds", "Recent queue wait", tagged, now -> seconds(now.queueWait(percent)));
            gauge("run.time.seconds", "Recent run time", tagged, now -> seconds(now.runTime(percent)));
        }
    }

    private void gauge(String name, String help, Map<String, String> tags, ToDoubleFunction<PoolStatistics> read) {
        samples.add(
                new GaugeMetricSample<>(PREFIX + name, help, tags, THREAD_POOL, reading(read), Number::doubleValue));
    }

    private void counter(String name, String help, Map<String, String> tags, ToDoubleFunction<PoolStatistics> read) {
        samples.add(new CounterMetricSample<>(PREFIX + name, help, tags, THREAD_POOL, reading(read)));
    }

    private Number reading(ToDoubleFunction<PoolStatistics> read) {
        return new Reading(() -> read.applyAsDouble(pool.executor.getStatistics()));
    }

    private static double seconds(Duration duration) {
        return (double) duration.toNanos() / 1e9;
    }

    @Override
    public List<MetricSample> sample() {
        return collector.isThreadpoolCollectEnabled() ? samples : new ArrayList<>();
    }

    @Override
    public boolean calSamplesChanged() {
        return false; // addSampler() has announced them, and they never change.
    }

    /** Dubbo's counters take a live {@link Number}. */
    private static final class Reading extends Number {
        private static final long serialVersionUID = 1;

        private final transient DoubleSupplier source;

        Reading(DoubleSupplier source) {
            this.source = source;
        }

        @Override
        public double doubleValue() {
            return source.getAsDouble();
        }

        @Override
        public float floatValue() {
            return (float) doubleValue();
        }

        @Override
        public long longValue() {
            return (long) doubleValue();
        }

        @Override
        public int intValue() {
            return (int) doubleValue();
        }
    }
}

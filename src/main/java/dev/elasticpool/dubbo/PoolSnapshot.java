package dev.elasticpool.dubbo;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.PoolStatistics;
import dev.elasticpool.internal.calls.CallFigures;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.pool.Activity;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Timings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Internal. A pool and its calls at one moment, for the command, the logs, the metrics and the MBeans. Taking one
 * takes no lock. Immutable.
 */
public final class PoolSnapshot {
    public final PoolStatistics statistics;

    /** Without it, nothing is known of a call until it runs, and there are no rates or percentiles by method. */
    public final boolean fairShare;

    /** Of all tasks, calls or not. Zero if there is none. */
    public final long oldestRunningNanos;

    public final long oldestWaitingNanos;

    /** Worst first. */
    public final List<MethodFigures> methods;

    /** By name, worst first. */
    public final Map<String, CallFigures> callers;

    private final long[] waits;
    private final long[] runs;

    /** Covers the methods that have a lane or a thread, and the {@code known} ones. */
    PoolSnapshot(Pool pool, Stream<MethodShare> known) {
        statistics = ((ElasticExecutor) pool.executor()).getStatistics();
        fairShare = pool.gate().isOn();
        waits = pool.totals().queueWaits.sinceStart();
        runs = pool.totals().runTimes.sinceStart();
        Activity activity = new Activity(pool);
        oldestRunningNanos = activity.oldestRunningNanos;
        oldestWaitingNanos = activity.oldestWaitingNanos;
        callers = CallFigures.byCaller(activity.rows);

        Map<MethodShare, List<CallFigures.Row>> rows = new HashMap<>();
        known.forEach(method -> rows.put(method, new ArrayList<>()));
        activity.rows.forEach(row ->
                rows.computeIfAbsent(row.method, key -> new ArrayList<>()).add(row));
        methods = Collections.unmodifiableList(rows.entrySet().stream()
                .map(entry -> new MethodFigures(pool, entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing((MethodFigures method) -> method.all, CallFigures.WORST_FIRST)
                        .thenComparing(method -> method.name))
                .collect(Collectors.toList()));
    }

    /** How many tasks have waited no longer than this, give or take 6% of it, since the pool's start. */
    public long waitsUpTo(long nanos) {
        return Timings.countUpTo(waits, nanos);
    }

    /** The same for run times. */
    public long runsUpTo(long nanos) {
        return Timings.countUpTo(runs, nanos);
    }
}

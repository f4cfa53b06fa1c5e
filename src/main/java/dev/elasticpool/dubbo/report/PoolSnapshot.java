package dev.elasticpool.dubbo.report;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.PoolStatistics;
import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Totals;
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

    /** Of all the pool's tasks. */
    public final Totals sinceStart;

    /** Of all tasks, calls or not. Zero if there is none. */
    public final long oldestRunningNanos;

    public final long oldestWaitingNanos;

    /** Worst first. */
    public final List<MethodFigures> methods;

    /** By name, worst first. */
    public final Map<String, CallFigures> callers;

    /** Covers the methods that have a lane or a thread, and the {@code known} ones. */
    public PoolSnapshot(Pool pool, Stream<MethodShare> known) {
        statistics = ((ElasticExecutor) pool.executor()).getStatistics();
        sinceStart = pool.tally().sinceStart();
        long now = pool.now();
        Gate gate = pool.gate();
        List<LaneFigures> lanes = gate == null ? Collections.emptyList() : gate.figures(now);
        callers = LaneFigures.byCaller(lanes);
        CallFigures all = CallFigures.sum(callers.values());
        oldestRunningNanos =
                pool.threads().stream().mapToLong(task -> task.ageAt(now)).reduce(all.oldestRunningNanos, Math::max);
        oldestWaitingNanos = Math.max(all.oldestWaitingNanos, pool.longestWait(now));
        Map<MethodShare, List<LaneFigures>> rows = new HashMap<>();
        known.forEach(method -> rows.put(method, new ArrayList<>()));
        lanes.forEach(lane ->
                rows.computeIfAbsent(lane.method, key -> new ArrayList<>()).add(lane));
        methods = Collections.unmodifiableList(rows.entrySet().stream()
                .map(entry -> new MethodFigures(pool, entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing((MethodFigures method) -> method.all, CallFigures.WORST_FIRST)
                        .thenComparing(method -> method.name))
                .collect(Collectors.toList()));
    }
}

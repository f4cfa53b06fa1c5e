package dev.elasticpool.dubbo.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.gate.Lookout;
import dev.elasticpool.internal.stats.CallFigures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. The calls of a pool, ours or Dubbo's, at one moment. Taking one takes no lock. Immutable. */
public class CallsSnapshot {
    /** Which of a method's own bounds are in force. */
    enum Bounds {
        NONE,
        CAPS,
        CAPS_AND_LIMITS
    }

    /** How many threads may run. */
    public final int limit;

    /** Since start-up, the most calls that ran at once and ended in time. */
    public final int healthyPeak;

    public final CallFigures all;

    /** Worst first. */
    public final List<MethodFigures> methods;

    /** By name, worst first. */
    public final Map<String, CallFigures> callers;

    /** Live, for a closer look. */
    final Collection<CurrentTask> threads;

    /** For a pool of Dubbo's. */
    public CallsSnapshot(int limit, @Nullable Lookout lookout, Stream<MethodShare> known) {
        this(limit, lookout, Bounds.NONE, known, System.nanoTime());
    }

    /** Covers the methods that have a lane, and the {@code known} ones. */
    CallsSnapshot(int limit, @Nullable Lookout lookout, Bounds bounds, Stream<MethodShare> known, long now) {
        this.limit = limit;
        threads = lookout == null ? Collections.emptyList() : lookout.threads;
        healthyPeak = lookout == null ? 0 : lookout.healthyPeak();
        List<LaneFigures> lanes = lookout == null ? Collections.emptyList() : lookout.figures(now);
        callers = LaneFigures.byCaller(lanes);
        all = CallFigures.sum(callers.values());
        Map<MethodShare, List<LaneFigures>> rows = new HashMap<>();
        known.forEach(method -> rows.put(method, new ArrayList<>()));
        lanes.forEach(lane ->
                rows.computeIfAbsent(lane.method, key -> new ArrayList<>()).add(lane));
        methods = Collections.unmodifiableList(rows.entrySet().stream()
                .map(entry -> new MethodFigures(
                        entry.getKey(),
                        entry.getValue(),
                        limit,
                        bounds,
                        place -> lookout == null ? "" : lookout.names.of(place),
                        now))
                .sorted(Comparator.comparing((MethodFigures method) -> method.all, CallFigures.WORST_FIRST)
                        .thenComparing(method -> method.name))
                .collect(Collectors.toList()));
    }

    /** See {@link Cause#heldNanos}. It is zero, and no stack is read, unless some call has run for a second. */
    public long heldResourceNanos() {
        return all.oldestRunningNanos < SECONDS.toNanos(1) ? 0 : new Cause(this).heldNanos();
    }
}

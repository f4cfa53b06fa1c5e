package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Protection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Tells the scheduler how many calls may run and wait, as the pool stands now. Guarded by the gate's lock. */
final class Bounds {
    /** Waiting calls may hold an eighth of the heap. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;

    final DecodingOrder order;

    private final Engine engine;
    private final Scheduler scheduler;

    /** The threads whose task began before the pool had a gate. They count against the limit until it ends. */
    private final List<CurrentTask> withoutSlots;

    Bounds(Engine engine, Scheduler scheduler, Collection<CurrentTask> threads, long now) {
        this.engine = engine;
        this.scheduler = scheduler;
        order = new DecodingOrder(now);
        withoutSlots = new ArrayList<>(threads);
    }

    /** Allocates nothing. */
    void update(boolean fair, long now) {
        for (int i = withoutSlots.size() - 1; i >= 0; i--) {
            if (withoutSlots.get(i).gate != null || withoutSlots.get(i).ageAt(now) < 0) {
                withoutSlots.remove(i);
            }
        }
        PoolSpec spec = engine.spec();
        int limit = engine.limit();
        // The pool holds threads + queues, also while a sizing rule lets fewer run.
        int mayRun = Math.min(spec.threads, Math.max(limit, scheduler.running()));
        long places = spec.queues < 0 ? Integer.MAX_VALUE : (long) spec.queues + spec.threads - mayRun;
        scheduler.setBounds(limit - withoutSlots.size(), (int) Math.min(Integer.MAX_VALUE, places), MOST_BYTES);
        Arrival undecoded = order.first();
        scheduler.holdArrivals(undecoded != null, undecoded == null ? 0 : undecoded.beganAt);
        scheduler.setWatching(spec.protection != Protection.OFF, fair && spec.limitsMethods() ? spec.lowestLimit() : 0);
    }
}

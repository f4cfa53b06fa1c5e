package dev.elasticpool.internal.pool;

import java.util.concurrent.atomic.LongAdder;

/** Internal. A pool's running totals. A finished task counts as either served or shed. */
public final class TaskTotals {
    final LongAdder served = new LongAdder();
    public final LongAdder shed = new LongAdder();
    public final LongAdder refused = new LongAdder();
    public final Timings queueWaits;

    /** Of served tasks only: shed ones finish at once, and would pass for speed. */
    public final Timings runTimes;

    TaskTotals(long now) {
        queueWaits = new Timings(now);
        runTimes = new Timings(now);
    }

    public long completed() {
        return served.sum() + shed.sum();
    }
}

package dev.elasticpool.executor;

import dev.elasticpool.internal.engine.PoolLoad;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Totals;
import java.time.Duration;

/**
 * A pool's figures at one moment. Counts and totals run from the pool's start. Percentiles cover the last one to two
 * minutes, are accurate to about 6%, and are zero if no task ran in that time.
 */
public final class PoolStatistics {
    private final PoolLoad load;
    private final int limit;
    private final String limitReason;
    private final long completed;
    private final long refused;
    private final long shed;
    private final long totalQueueWait;
    private final long totalRunTime;
    private final Totals recent;

    PoolStatistics(Pool pool) {
        load = pool.load();
        limit = pool.limit();
        limitReason = pool.limitReason();
        Totals totals = pool.tally().sinceStart();
        shed = (long) totals.of(Outcome.SHED);
        completed = (long) totals.of(Outcome.SERVED) + shed;
        refused = (long) totals.of(Outcome.REFUSED);
        totalQueueWait = totals.waits().sumNanos();
        totalRunTime = totals.runs().sumNanos();
        recent = pool.tally().perSecond(pool.now());
    }

    /** Returns the number of worker threads, idle or not. */
    public int threads() {
        return load.threads;
    }

    /** Returns the number of tasks that have a thread. */
    public int running() {
        return load.running;
    }

    /** Returns the number of tasks that wait for a thread. */
    public int queued() {
        return load.waiting;
    }

    /** Returns how many threads may run. This is the maximum, except in an adaptive pool. */
    public int limit() {
        return limit;
    }

    /** Returns why the limit last changed, in words for people. */
    public String limitReason() {
        return limitReason;
    }

    /** Returns the number of finished tasks, failed and shed ones included. */
    public long completed() {
        return completed;
    }

    /** Returns the number of tasks that the pool refused while it was running. */
    public long refused() {
        return refused;
    }

    /** Returns the number of Dubbo calls that {@code shed-late} answered with an error. */
    public long shed() {
        return shed;
    }

    /** Returns a percentile, from 0 to 100, of the time from submission to start. */
    public Duration queueWait(double percentile) {
        return percentile(recent.waits(), percentile);
    }

    /** Returns a percentile, from 0 to 100, of the time that tasks ran, shed calls left out. */
    public Duration runTime(double percentile) {
        return percentile(recent.runs(), percentile);
    }

    /** Returns the sum of all times from submission to start. */
    public Duration totalQueueWait() {
        return Duration.ofNanos(totalQueueWait);
    }

    /** Returns the sum of all run times, shed calls left out. */
    public Duration totalRunTime() {
        return Duration.ofNanos(totalRunTime);
    }

    private static Duration percentile(Totals.Times times, double percentile) {
        if (!(percentile >= 0 && percentile <= 100)) {
            throw new IllegalArgumentException("Bad percentile " + percentile + ": it must be 0 to 100");
        }
        return Duration.ofNanos(times.percentile(percentile));
    }

    @Override
    public String toString() {
        return "threads=" + threads() + ", running=" + running() + ", queued=" + queued() + ", limit=" + limit
                + ", completed=" + completed + ", refused=" + refused + ", shed=" + shed;
    }
}

package dev.elasticpool.executor;

import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.PoolLoad;
import dev.elasticpool.internal.pool.TaskTotals;
import dev.elasticpool.internal.pool.Timings;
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
    private final long[] queueWaits;
    private final long[] runTimes;

    PoolStatistics(Pool pool) {
        load = pool.load();
        limit = pool.limit();
        limitReason = pool.limitReason();
        TaskTotals totals = pool.totals();
        completed = totals.completed();
        refused = totals.refused.sum();
        shed = totals.shed.sum();
        totalQueueWait = totals.queueWaits.totalNanos();
        totalRunTime = totals.runTimes.totalNanos();
        long now = pool.now();
        queueWaits = totals.queueWaits.recent(now);
        runTimes = totals.runTimes.recent(now);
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
        return percentile(queueWaits, percentile);
    }

    /** Returns a percentile, from 0 to 100, of the time that tasks ran, shed calls left out. */
    public Duration runTime(double percentile) {
        return percentile(runTimes, percentile);
    }

    /** Returns the sum of all times from submission to start. */
    public Duration totalQueueWait() {
        return Duration.ofNanos(totalQueueWait);
    }

    /** Returns the sum of all run times, shed calls left out. */
    public Duration totalRunTime() {
        return Duration.ofNanos(totalRunTime);
    }

    private static Duration percentile(long[] histogram, double percentile) {
        if (!(percentile >= 0 && percentile <= 100)) {
            throw new IllegalArgumentException("Bad percentile " + percentile + ": it must be 0 to 100");
        }
        return Duration.ofNanos(Timings.percentile(histogram, percentile));
    }

    @Override
    public String toString() {
        return "threads=" + threads() + ", running=" + running() + ", queued=" + queued() + ", limit=" + limit
                + ", completed=" + completed + ", refused=" + refused + ", shed=" + shed;
    }
}

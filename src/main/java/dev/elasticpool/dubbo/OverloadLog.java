package dev.elasticpool.dubbo;

import dev.elasticpool.internal.pool.Pool;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;

/** Logs one line when a pool begins to turn calls away, and one when it has stopped. No call waits for its lock. */
final class OverloadLog {
    private static final Logger LOG = LoggerFactory.getLogger(OverloadLog.class);

    /** An overload ends after one to two of these with no call turned away, so that bursts count as one. */
    private static final long QUIET_SECONDS = 5;

    private final Pool pool;
    private final EventReporter watch;
    private long shed;
    private long refused;
    private long startedAt;
    private long lastAt;
    private long servedAtStart;
    private long servedAtLast;

    OverloadLog(Pool pool) {
        this.pool = pool;
        watch = new EventReporter(pool.name(), QUIET_SECONDS, reports -> {}, this::end);
        pool.onTermination(watch::flush);
    }

    /** Takes the counts of a report, on the reporter's thread. Returns who holds the threads, in words. */
    String note(long moreShed, long moreRefused) {
        if (pool.isTerminated()) {
            return "";
        }
        String holders = Diagnosis.holders(pool);
        add(moreShed, moreRefused, holders);
        return holders;
    }

    private synchronized void add(long moreShed, long moreRefused, String holders) {
        lastAt = pool.now();
        servedAtLast = pool.totals().completed() - pool.totals().shed.sum();
        if (shed + refused == 0) {
            startedAt = lastAt;
            servedAtStart = servedAtLast;
            LOG.warn("Pool " + pool.name() + ": an overload began. " + holders);
        }
        shed += moreShed;
        refused += moreRefused;
        watch.count();
    }

    private synchronized void end() {
        if (shed + refused > 0) {
            LOG.info("Pool " + pool.name() + ": the overload ended after about "
                    + Math.max(1, TimeUnit.NANOSECONDS.toSeconds(lastAt - startedAt)) + " s. In all, " + shed
                    + " calls were shed, " + refused + " were refused, and "
                    + Math.max(0, servedAtLast - servedAtStart) + " tasks were served.");
        }
        shed = 0;
        refused = 0;
    }
}

package dev.elasticpool.internal.policy;

import java.util.concurrent.TimeUnit;

/**
 * Internal. Decides whether a call has waited too long to be worth running. One for each pool; it has no clock.
 *
 * <p>A call gets its whole timeout, unless the queue has stood for longer than that and is so long that its newest call
 * would be late. The oldest calls then give way, which keeps the queue short enough to be served in time. A burst that
 * fits its timeout never stands that long, and a standing queue that fits is never that long.
 *
 * <p>Workers update the estimates without a lock. A lost update only drops a sample.
 */
public final class LateRule {
    /** No call is shed before it has waited a fifth of its timeout, so served calls keep the estimates fresh. */
    private static final int LEAST_WAIT_DIVISOR = 5;

    /** A standing queue may use this much of a timeout. The rest is for the network, and for slower calls. */
    private static final double STANDING_SHARE = 0.75;

    /** A wait this short shows that the queue was empty a moment ago. */
    private static final long NO_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** The mean run time follows about this many calls. */
    private static final int SMOOTHING = 16;

    /** A method's least run time rises by this fraction of the gap with each slower call. */
    private static final int RISE_DIVISOR = 16;

    private volatile boolean standing;
    private volatile long standingSince;
    private volatile long meanRunNanos;

    /** Notes a call that reached a worker at {@code now}, leaving {@code waiting} tasks behind it. */
    public void started(long now, long waitedNanos, int waiting) {
        if (waiting == 0) {
            standing = false;
        } else if (!standing || waitedNanos < NO_WAIT_NANOS) {
            standingSince = now - waitedNanos;
            standing = true;
        }
    }

    /** Notes how long a served call held its worker. */
    public void served(long runNanos) {
        long mean = meanRunNanos;
        meanRunNanos = mean == 0 ? runNanos : mean + (runNanos - mean) / SMOOTHING;
    }

    /** Returns a method's least run time after one more call: it falls at once, and rises slowly. */
    public static long nextLeastRun(long leastNanos, long runNanos) {
        return runNanos < leastNanos ? runNanos : leastNanos + (runNanos - leastNanos) / RISE_DIVISOR;
    }

    /** Judges a call that has {@link #started}. {@code leastRunNanos} is the quickest that its method lately ran. */
    public boolean isLate(long now, long waitedNanos, long timeoutNanos, long leastRunNanos, int waiting, int threads) {
        if (waitedNanos < timeoutNanos / LEAST_WAIT_DIVISOR) {
            return false;
        }
        if (waitedNanos > timeoutNanos - leastRunNanos) {
            return true;
        }
        double newestDoneAfter = (double) meanRunNanos * (1 + (double) waiting / Math.max(1, threads));
        return standing
                && now - standingSince > timeoutNanos
                && newestDoneAfter > STANDING_SHARE * (double) timeoutNanos;
    }
}

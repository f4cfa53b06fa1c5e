package dev.elasticpool.internal.admission;

import java.util.concurrent.TimeUnit;

/**
 * Internal. Decides whether a call has waited too long to be worth running. One for each queue.
 *
 * <p>A call gets its whole timeout, unless the queue has stood for longer than that and is so long that its newest call
 * would be late. The oldest calls then give way, which keeps the queue short enough to be served in time. A burst that
 * fits its timeout never stands that long, and a standing queue that fits is never that long.
 */
public final class LateRule {
    /** A call may wait a fifth of its timeout. A standing queue cuts that only for calls that need most of the rest. */
    private static final int LEAST_WAIT_DIVISOR = 5;

    /** A standing queue may use this much of a timeout. The rest is for the network, and for slower calls. */
    private static final double STANDING_SHARE = 0.75;

    /** A wait this short shows that the queue was empty a moment ago. */
    private static final long NO_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** The mean run time follows about this many calls. */
    private static final int SMOOTHING = 16;

    /** Rare slow calls take many to show, so their figure follows about this many. */
    private static final int SLOW_SMOOTHING = 128;

    /** An error must set out a tenth of the timeout ahead of it, or this long, to get there in time. */
    private static final long MOST_NOTICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private boolean standing;
    private long standingSince;
    private long meanRunNanos;

    /** Sums of run times and their squares, which fade. Their ratio is the run time that most thread time is spent in. */
    private double runs;

    private double squaredRuns;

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
        runs += (double) runNanos - runs / SLOW_SMOOTHING;
        squaredRuns += (double) runNanos * (double) runNanos - squaredRuns / SLOW_SMOOTHING;
    }

    /** How long a call may wait for a thread at most, if it is to get its answer or its error in time. */
    public static long longestWait(long timeoutNanos, long leastRunNanos) {
        long notice = Math.min(timeoutNanos / 10, MOST_NOTICE_NANOS);
        return Math.max(timeoutNanos / LEAST_WAIT_DIVISOR, timeoutNanos - Math.max(notice, leastRunNanos + notice / 4));
    }

    /** Judges a call whose turn has come, and that leaves {@code waiting} behind it for so many threads. */
    boolean sheds(Call call, long leastRunNanos, int waiting, int threads, long now) {
        long waited = now - call.arrivedAt;
        started(now, waited, waiting);
        return call.sheddable && isLate(now, waited, call.timeoutNanos, leastRunNanos, waiting, threads);
    }

    /** Judges a call that has {@link #started}. {@code leastRunNanos} is the quickest that its method lately ran. */
    public boolean isLate(long now, long waitedNanos, long timeoutNanos, long leastRunNanos, int waiting, int threads) {
        if (waitedNanos >= timeoutNanos / LEAST_WAIT_DIVISOR && waitedNanos > timeoutNanos - leastRunNanos) {
            return true;
        }
        if (!standing || now - standingSince <= timeoutNanos) {
            return false;
        }
        // Where a few slow calls use most of the thread time, it is they that must fit, if they can at all.
        double slow = squaredRuns / Math.max(1, runs);
        double run = slow < (double) timeoutNanos ? Math.max(slow, (double) meanRunNanos) : (double) meanRunNanos;
        double leastWait = Math.min((double) timeoutNanos / LEAST_WAIT_DIVISOR, ((double) timeoutNanos - run) / 3);
        double newestDoneAfter = run + (double) meanRunNanos * waiting / Math.max(1, threads);
        return (double) waitedNanos >= leastWait && newestDoneAfter > STANDING_SHARE * (double) timeoutNanos;
    }
}

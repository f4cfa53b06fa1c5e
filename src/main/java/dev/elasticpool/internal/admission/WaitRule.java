package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/** Bounds one queue by time: it says whether a newcomer may wait in it. */
final class WaitRule {
    /*
     * A call's slack is what its timeout leaves once it has run. The wait that it can expect is the calls ahead of it,
     * at the pace of those in flight; or, if those have stopped ending, as long again as they have been overdue.
     *
     * A burst may use all the slack. A queue that has stood for a whole timeout may use most of it, since callers who
     * each wait for their answer make such a queue, and it never grows. A standing queue that does outgrow that is an
     * overload. Until no call has been turned away for a timeout, a call then waits only briefly or not at all, so that
     * its caller's threads, retries and own timeout are not used up.
     *
     * Callers who wait for their answer, and come straight back when they are turned away, would keep that up for good.
     * So now and then all calls are let in for a moment. If the queue then stops growing, the overload is over.
     */

    /** An answer must set out a tenth of the timeout ahead of it, or this long, to get there in time. */
    private static final long MOST_NOTICE_NANOS = MILLISECONDS.toNanos(100);

    /** However long a method runs, a call may wait this part of its timeout. */
    private static final int LEAST_SLACK_PART = 5;

    /** The part of the slack that a standing queue may use. */
    private static final double STANDING = 0.75;

    /** A brief wait is this part of the slack, or half a run time if that is longer. It keeps every thread busy. */
    private static final int BRIEF_PART = 16;

    /** All calls are let in for this part of the slack. */
    private static final int PROBE_PART = 32;

    /** After that, the queue counts as growing once it has gained one call in this many, and two more. */
    private static final int GROWTH_PART = 16;

    /** When a call last ended, or one started with none in flight. */
    private long movedAt;

    /** When a newcomer last found the queue short. */
    private long shortAt;

    private boolean overloaded;
    private long turnedAwayAt;
    private long probedAt;

    /** After a probe, how many calls may be waiting or in flight. Zero once more have come. */
    private int probedCalls;

    /** How long a call may wait for a thread at most, if it is to get its answer or its error in time. */
    static long longestWait(long timeoutNanos, long runNanos) {
        long notice = Math.min(timeoutNanos / 10, MOST_NOTICE_NANOS);
        return Math.max(timeoutNanos / LEAST_SLACK_PART, timeoutNanos - Math.max(notice, runNanos + notice / 4));
    }

    void moved(long now) {
        movedAt = now;
    }

    /**
     * @param oldest the call at the head of the queue, if any
     * @param paceNanos the mean time for which one of the calls in flight keeps the next from starting
     */
    boolean admits(Call call, @Nullable Call oldest, int ahead, int inFlight, long paceNanos, long now) {
        long timeout = call.patienceNanos;
        long waited = oldest == null ? 0 : now - oldest.arrivedAt;
        long overdue = inFlight == 0 ? waited : now - movedAt - paceNanos;
        if (inFlight > 0 && overdue > timeout) {
            return false;
        }
        long wait = Math.max(overdue, (long) ((double) ahead * (double) paceNanos / Math.max(1, inFlight)));
        RunTimes runs = call.method.runTimes;
        long slack = longestWait(timeout, runs.mean);
        long slackOfSlow = longestWait(timeout, runs.mean + 2 * runs.deviation);
        long brief = Math.min(slackOfSlow / 3, Math.max(slackOfSlow / BRIEF_PART, paceNanos / 2));
        overloaded &= now - turnedAwayAt < timeout;
        if (wait <= brief || (ahead == 0 && !overloaded)) {
            shortAt = now;
            return true;
        }
        if (!overloaded && now - shortAt <= timeout) {
            // The pace is only a guess. It alone turns a burst away only if the calls could not be shed later.
            boolean mustRun = !call.sheddable && call.timeoutNanos > 0;
            return wait <= slack || (!mustRun && waited < slack / 4);
        }
        boolean fits = (double) wait <= STANDING * (double) slackOfSlow;
        if (fits && (!overloaded || isProbing(ahead + inFlight, timeout, slackOfSlow / PROBE_PART, now))) {
            return true;
        }
        probedAt = overloaded ? probedAt : now;
        overloaded = true;
        turnedAwayAt = now;
        probedCalls = 0;
        return false;
    }

    private boolean isProbing(int inside, long timeout, long probeNanos, long now) {
        if (probedCalls == 0 && now - probedAt > timeout / 2) {
            probedAt = now;
        }
        if (now - probedAt < probeNanos) {
            probedCalls = inside + 2 + inside / GROWTH_PART; // A few may have been on their way.
        }
        return inside < probedCalls;
    }
}

package dev.elasticpool.internal.policy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** Internal. Finds how many calls of one method may be in flight, if they are to finish within their callers' timeout. */
public final class DeadlineRule {
    /*
     * Calls that queue for something (a connection, a lock, a core) take longer the more of them there are. If those
     * that started with C in flight took R, then about C * target / R would take the target time. The target is the
     * method's least run time plus a part of what its timeout leaves, so the limit is never below the point where
     * queueing starts, and costs no throughput. Each call brings its own C, so the rule does not chase its own lag.
     *
     * A method that is not slowed has no limit, however slow it is. One that is slowed by something other than its own
     * numbers shows it: R stays level while C moves. That R then becomes its least.
     *
     * A slow method can hold what a quick one needs, and still be far from its own timeout. So a slowed method also
     * tells the slower ones how much delay it can bear: see delayForOthers().
     */

    /** The value of {@link #limit} that means none. */
    public static final int OPEN = Integer.MAX_VALUE;

    /** Of the time that a timeout leaves, the part for queueing inside the handler. The rest is for waiting outside. */
    private static final double DELAY_SHARE = 0.4;

    /** A method is slowed at this many times its least run time, if that also uses up this part of its timeout. */
    private static final double SLOWED = 1.25;

    private static final double SLOWED_SHARE = 0.05;

    /** The target stays this far above the least run time, so that noise does not leave the resource idle. */
    private static final double LEAST_TARGET = 1.15;

    /** A window closes with this many calls, or after a run time. */
    private static final int WINDOW_CALLS = 8;

    /** Windows whose numbers in flight are this far apart show whether the run time follows. */
    private static final double APART = 1.5;

    /** It follows if it moves by this power of the ratio, at least. Pure queueing gives 1. */
    private static final double FOLLOWS = 0.3;

    /** While nothing is held back, the least run time creeps this much of the way to each window's. */
    private static final double CREEP = 0.03;

    /** The least time without a finished call that counts as a stall. Slow methods get two run times. */
    private static final long STALL_NANOS = MILLISECONDS.toNanos(300);

    /** A limit goes once the method is well, and has held no call back, for this long. */
    private static final long CALM_NANOS = SECONDS.toNanos(1);

    /** The usual timeout moves by this factor towards each call's, and so settles on their median. */
    private static final double TIMEOUT_STEP = 1.1;

    private volatile int limit = OPEN;
    private volatile String reason = "open: not slowed";

    private double timeoutNanos;
    private double leastNanos = Double.MAX_VALUE;

    /** The least that was never raised on evidence: slowness that is not the method's own may be another's doing. */
    private double bestNanos = Double.MAX_VALUE;

    private double runNanos;

    /** An earlier window of this spell of slowness, to compare with. Zero if there is none. */
    private double earlierInFlight;

    private double earlierRunNanos;

    private int calls;
    private int lateCalls;
    private double sumRunNanos;
    private double sumCappedRunNanos;
    private double sumInFlight;
    private long windowAt;
    private long movedAt;
    private long heldBackAt;

    public DeadlineRule(long now) {
        windowAt = now;
        movedAt = now;
        heldBackAt = now - CALM_NANOS;
    }

    /** {@code inFlight} includes this call. A timeout that the method could never meet says nothing, nor does none. */
    public void started(long callersTimeoutNanos, int inFlight, long now) {
        if (inFlight == 1) {
            movedAt = now;
        }
        double timeout = (double) callersTimeoutNanos;
        if (timeout > 0 && (timeout > bestNanos || bestNanos == Double.MAX_VALUE)) {
            timeoutNanos = timeoutNanos == 0
                    ? timeout
                    : Math.max(timeoutNanos / TIMEOUT_STEP, Math.min(timeoutNanos * TIMEOUT_STEP, timeout));
        }
    }

    public void finished(long ranNanos, int inFlightAtStart, long now) {
        movedAt = now;
        if (calls++ == 0) {
            windowAt = now;
        }
        lateCalls += (double) ranNanos > timeoutNanos ? 1 : 0;
        sumRunNanos += (double) ranNanos;
        sumCappedRunNanos += Math.min((double) ranNanos, timeoutNanos);
        sumInFlight += inFlightAtStart;
    }

    /**
     * Moves the limit. Call it about ten times a second while the method is in use.
     *
     * @param holdsBack whether calls are waiting for this limit
     * @param bearableNanos the least {@link #delayForOthers} of the methods that are quicker than this one
     */
    public void update(boolean holdsBack, double bearableNanos, long now) {
        if (holdsBack) {
            heldBackAt = now;
            if ((double) (now - movedAt) > Math.max((double) STALL_NANOS, 2 * runNanos)) {
                open("open: calls waited and none finished"); // Those in flight may need those that wait.
            }
        }
        if (calls >= WINDOW_CALLS || (calls > 0 && (double) (now - windowAt) >= sumRunNanos / calls)) {
            // A few very slow calls are a tail, not a queue, and count as no more than the timeout.
            runNanos = (2 * lateCalls > calls ? sumRunNanos : sumCappedRunNanos) / calls;
            double inFlight = sumInFlight / calls;
            calls = 0;
            lateCalls = 0;
            sumRunNanos = 0;
            sumCappedRunNanos = 0;
            sumInFlight = 0;
            learn(inFlight, now);
            size(inFlight, bearableNanos, now);
        }
    }

    private void learn(double inFlight, long now) {
        if (now - heldBackAt >= CALM_NANOS && leastNanos < runNanos) {
            leastNanos += CREEP * (runNanos - leastNanos);
            bestNanos += CREEP * (runNanos - bestNanos);
        }
        leastNanos = Math.min(leastNanos, runNanos);
        bestNanos = Math.min(bestNanos, runNanos);
        if (!isSlowedFrom(leastNanos)) {
            earlierInFlight = 0;
            return;
        }
        double ratio = earlierInFlight == 0 ? 0 : inFlight / earlierInFlight;
        if (ratio > 1 / APART && ratio < APART) {
            return;
        }
        if (ratio > 0 && Math.abs(Math.log(runNanos / earlierRunNanos) / Math.log(ratio)) < FOLLOWS) {
            leastNanos = Math.min(runNanos, earlierRunNanos);
        }
        earlierInFlight = inFlight;
        earlierRunNanos = runNanos;
    }

    private void size(double inFlight, double bearableNanos, long now) {
        double ownDelay = DELAY_SHARE * (timeoutNanos - leastNanos);
        boolean slowed = isSlowedFrom(leastNanos);
        if (ownDelay <= 0) {
            open("open: no number of calls would meet the timeout");
        } else if (!slowed && (limit == OPEN || now - heldBackAt >= CALM_NANOS)) {
            open("open: not slowed");
        } else {
            double target = leastNanos + Math.min(ownDelay, Math.max(bearableNanos, (LEAST_TARGET - 1) * leastNanos));
            double fitting = inFlight * target / Math.max(1, runNanos);
            // With time to spare, few calls in flight show little demand, and are no reason to cut.
            int next =
                    (int) Math.min(OPEN - 1, Math.max(1, runNanos <= target ? Math.ceil(fitting) : Math.rint(fitting)));
            if (limit == OPEN || runNanos > target || next > limit) {
                limit = next;
                reason = "calls take " + millis(runNanos) + " ms, " + millis(leastNanos) + " at best; aiming for "
                        + millis(target)
                        + (bearableNanos < ownDelay
                                ? " to spare a quicker method"
                                : " of a timeout of " + millis(timeoutNanos));
            }
        }
    }

    private boolean isSlowedFrom(double nanos) {
        return timeoutNanos > 0 && runNanos > SLOWED * nanos && runNanos - nanos > SLOWED_SHARE * timeoutNanos;
    }

    private void open(String why) {
        limit = OPEN;
        reason = why;
    }

    private static long millis(double nanos) {
        return Math.round(nanos / 1e6);
    }

    /** The delay that slower methods may cause this one. It is half its own share, so that they are the ones to yield. */
    public double delayForOthers() {
        return isSlowedFrom(bestNanos) && timeoutNanos > bestNanos
                ? DELAY_SHARE / 2 * (timeoutNanos - bestNanos)
                : Double.MAX_VALUE;
    }

    /** The quickest that its calls have run, on the mean. */
    public double bestNanos() {
        return bestNanos;
    }

    /** The usual timeout of its callers, or 0 if none has sent one. */
    public double timeoutNanos() {
        return timeoutNanos;
    }

    public int limit() {
        return limit;
    }

    public String reason() {
        return reason;
    }
}

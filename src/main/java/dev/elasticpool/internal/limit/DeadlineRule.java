package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** Internal. Finds how many calls of one method may be in flight, if they are to finish within their callers' timeout. */
public final class DeadlineRule {
    /*
     * Calls that queue for something (a connection, a lock, a core) take longer the more of them there are. If those
     * that started with C in flight took R, the method does C / R a second (Little's law), and that times a target is
     * the limit at which calls take the target. Each call brings its own C, so the rule does not chase its own lag.
     *
     * The target is what the method is proven to need, plus a share of what its timeout leaves. So a method that is
     * slow for another reason than its own numbers is cut once at most: R stays level, and that is the proof.
     *
     * A slow method can hold what a quick one needs, and still be far from its own timeout. So while a quicker method
     * suffers, one that is slowed goes just below the point where it queues, and stays there for a while. If they
     * share nothing, that costs it a tenth.
     */

    /** The value of {@link #limit} that means none. */
    public static final int OPEN = Integer.MAX_VALUE;

    /** Of the time that a timeout leaves, the most for queueing inside the handler. The rest is for waiting outside. */
    private static final double MOST_DELAY_SHARE = 0.4;

    /** While the mean is on target and calls are late even so, the share shrinks by this factor, down to the least. */
    private static final double TIGHTEN = 0.7;

    private static final double LOOSEN = 1.03;
    private static final double LEAST_DELAY_SHARE = 0.04;

    /** A call is late, for the margin that is needed, if it took this part of its timeout in all. */
    private static final double LATE_SHARE = 0.9;

    /** A method is slowed at this many times its least run time, and clearly so at the second. */
    private static final double SLOWED = 1.25;

    private static final double CLEARLY_SLOWED = 2;

    /** The target stays this far above the proven run time, so that noise does not leave the resource idle. */
    private static final double LEAST_TARGET = 1.15;

    /** A method suffers once queueing takes this part of the time that its timeout leaves. */
    private static final double SUFFERING_SHARE = 0.2;

    /** What a method keeps of the calls that it can run without queueing, when it yields, and for how long. */
    private static final double YIELD_TO = 0.9;

    private static final long YIELD_NANOS = SECONDS.toNanos(30);

    /** A limit this near to a whole number is that number, whichever way it would otherwise be rounded. */
    private static final double ROUNDING = 0.25;

    /** Throughput moves this much of the way to each window's, and all of it if they are this many times apart. */
    private static final double SMOOTHING = 0.4;

    private static final double SHIFT = 2;

    /** How many windows it takes to tell a tail of late calls from an overload's onset. */
    private static final double TAIL_WINDOWS = 16;

    /** From this timeout, a method could hold all of a pool's threads and still be in time. */
    private static final double LONG_TIMEOUT_NANOS = (double) SECONDS.toNanos(10);

    /** Calls pile up when this many times the usual are in flight, and none has finished for as many run times. */
    private static final double PILE_UP = 3;

    /** A silence shorter than this part of the timeout is no danger, however quick the method is. */
    private static final double HARMLESS_SHARE = 0.05;

    /** No finished call for two run times, and at least this long, is a stall. A pile-up gets most of a timeout. */
    private static final long STALL_NANOS = MILLISECONDS.toNanos(300);

    /** A limit that holds nothing back stays this long, ready for the next burst. It rises as soon as calls allow. */
    private static final long KEPT_NANOS = SECONDS.toNanos(15);

    /** A method is calm once none of its calls has waited for this long. */
    private static final long CALM_NANOS = SECONDS.toNanos(1);

    /** The usual timeout moves by this factor towards each call's, and so settles on their median. */
    private static final double TIMEOUT_STEP = 1.1;

    private final RunTimeBaseline baseline = new RunTimeBaseline();
    private CallWindow window = new CallWindow();
    private int limit = OPEN;
    private String reason = "open: not slowed";
    private double timeoutNanos;
    private double delayShare = MOST_DELAY_SHARE;
    private double callsPerNano;

    /** The part of recent windows that had late calls, although their mean was on target. */
    private double lateTails;

    /** Of the last window. */
    private double runNanos;

    private double inFlight;

    private boolean piledUp;
    private boolean yielding;
    private boolean yieldedTwice;
    private long yieldedAt;
    private long movedAt;
    private long waitedAt;
    private long heldBackAt;

    public DeadlineRule(long now) {
        movedAt = now;
        waitedAt = now - CALM_NANOS;
        heldBackAt = now - CALM_NANOS;
    }

    /** {@code inFlightNow} includes this call. A timeout that the method could never meet says nothing, nor does none. */
    public void started(long callersTimeoutNanos, int inFlightNow, long now) {
        if (inFlightNow == 1) {
            movedAt = now;
        }
        holdIfPilingUp((double) (now - movedAt), inFlightNow);
        double timeout = (double) callersTimeoutNanos;
        if (runNanos == 0) {
            timeoutNanos = Math.max(timeoutNanos, timeout);
        } else if (timeout > baseline.bestNanos) {
            timeoutNanos = Math.max(timeoutNanos / TIMEOUT_STEP, Math.min(timeoutNanos * TIMEOUT_STEP, timeout));
        }
    }

    public void finished(long waitedNanos, long ranNanos, int inFlightAtStart, long now) {
        movedAt = now;
        if (timeoutNanos > 0) {
            boolean late = (double) (waitedNanos + ranNanos) > LATE_SHARE * timeoutNanos;
            window.add(ranNanos, late, inFlightAtStart, timeoutNanos, now);
        }
    }

    /**
     * Moves the limit. Call it about ten times a second while the method is in use.
     *
     * @param waiting whether calls wait, or were turned away, for whatever reason
     * @param quickerSuffers whether a method that is much quicker than this one {@link #suffers}
     */
    public void update(int inFlightNow, boolean waiting, boolean quickerSuffers, long now) {
        // Just after a call has finished, its place may not have been filled yet.
        boolean holdsBack = waiting && inFlightNow >= limit - 1;
        waitedAt = waiting ? now : waitedAt;
        heldBackAt = holdsBack ? now : heldBackAt;
        if (!window.isComplete(timeoutNanos, now)) {
            // Those in flight may need those that wait.
            double stall = Math.max((double) STALL_NANOS, piledUp ? LATE_SHARE * timeoutNanos : 2 * runNanos);
            if (holdsBack && (double) (now - movedAt) > stall) {
                open("open: calls waited and none finished");
            }
            return;
        }
        CallWindow full = window;
        window = new CallWindow();
        runNanos = Math.max(1, full.meanRunNanos());
        inFlight = full.meanInFlight();
        double rate = inFlight / runNanos;
        boolean shifted = rate > SHIFT * callsPerNano || rate < callsPerNano / SHIFT;
        callsPerNano += (shifted ? 1 : SMOOTHING) * (rate - callsPerNano);

        boolean calm = now - waitedAt >= CALM_NANOS && inFlightNow <= LEAST_TARGET * inFlight + 1 && !piledUp;
        if (baseline.accept(full, calm, piledUp)) {
            delayShare = MOST_DELAY_SHARE;
            yielding &= !quickerSuffers; // Then it has yielded in vain.
        }
        piledUp = false;
        boolean lateTail = waiting && full.hasLateCalls() && runNanos < target();
        lateTails += ((lateTail ? 1 : 0) - lateTails) / TAIL_WINDOWS;
        if (timeoutNanos <= baseline.bestNanos && calm) {
            open("open: no number of calls would meet the timeout");
        } else if (!yields(full, quickerSuffers, now)) {
            size(full, inFlightNow, now);
        }
    }

    /** When a handler slows all at once, its backlog is past saving by the time that the first call reports it. */
    private void holdIfPilingUp(double silentNanos, int inFlightNow) {
        if (!piledUp
                && baseline.provenNanos > runNanos / 2
                && inFlightNow < limit
                && inFlightNow > PILE_UP * (inFlight + 1)
                && silentNanos > Math.max(PILE_UP * runNanos, HARMLESS_SHARE * timeoutNanos)) {
            piledUp = true;
            limit = inFlightNow;
            reason = "held: calls pile up, and none has finished for " + millis(silentNanos) + " ms";
        }
    }

    private boolean yields(CallWindow full, boolean quickerSuffers, long now) {
        boolean queues = isSlowed(full, limit == OPEN ? CLEARLY_SLOWED : SLOWED);
        boolean notEnough =
                yielding && !yieldedTwice && (double) (now - yieldedAt) > Math.max((double) CALM_NANOS, 2 * runNanos);
        if (quickerSuffers && (queues || notEnough)) {
            yieldedTwice = !queues;
            yielding = true;
            yieldedAt = now;
            heldBackAt = now;
            moveTo(queues ? YIELD_TO * callsPerNano * baseline.leastNanos + ROUNDING : YIELD_TO * limit, full);
            reason = "calls take " + millis(runNanos) + " ms, " + millis(baseline.leastNanos)
                    + " at best, and a quicker method suffers";
            return true;
        }
        yielding &= now - yieldedAt < YIELD_NANOS && now - heldBackAt < CALM_NANOS;
        return yielding && !queues;
    }

    private void size(CallWindow full, int inFlightNow, long now) {
        double target = target();
        if (limit == OPEN) {
            if (isInDanger(full, target, inFlightNow, now)) {
                heldBackAt = now;
                aimAt(target, callsPerNano * target, full);
            }
            return;
        }
        if (now - heldBackAt >= KEPT_NANOS && runNanos <= target) {
            open("open: the overload ended");
            return;
        }
        boolean queues = runNanos > (1 + HARMLESS_SHARE) * baseline.provenNanos + full.noiseNanos();
        if (full.hasLateCalls() && now == heldBackAt && isSettled() && queues && runNanos <= LEAST_TARGET * target) {
            // With no share left to give up, the proof itself is tried again.
            baseline.provenNanos *= delayShare == LEAST_DELAY_SHARE ? TIGHTEN : 1;
            delayShare = Math.max(LEAST_DELAY_SHARE, delayShare * TIGHTEN);
        } else if (!full.hasLateCalls()) {
            delayShare = Math.min(MOST_DELAY_SHARE, delayShare * LOOSEN);
        }
        target = target();
        double fitting = callsPerNano * target;
        if (!queues && delayShare == MOST_DELAY_SHARE) {
            fitting = Math.max(fitting, SHIFT * inFlight);
        }
        // With time to spare, few calls in flight show little demand, and are no reason to cut.
        double unlessYielding = runNanos > target ? fitting : Math.max(limit, fitting);
        aimAt(target, yielding ? Math.min(limit, fitting) : unlessYielding, full);
    }

    private double target() {
        double proven = Math.min(baseline.provenNanos, LATE_SHARE * timeoutNanos / LEAST_TARGET);
        return Math.max(proven + delayShare * (timeoutNanos - proven), LEAST_TARGET * proven);
    }

    /** An overload from the first call never shows how quick the method can be. Its backlog gives it away. */
    private boolean isInDanger(CallWindow full, double target, int inFlightNow, long now) {
        boolean slowed = isSlowed(full, CLEARLY_SLOWED);
        boolean pastTarget = runNanos - full.noiseNanos() > target;
        boolean backlog =
                inFlightNow > Math.max(callsPerNano * target, full.callsIn(slowed ? target : timeoutNanos, now));
        return pastTarget ? backlog || isSlowed(full, SLOWED) : slowed && backlog;
    }

    private boolean isSlowed(CallWindow full, double times) {
        return runNanos - 2 * full.noiseNanos() > times * baseline.leastNanos;
    }

    private void aimAt(double targetNanos, double calls, CallWindow full) {
        moveTo(Math.ceil(calls - ROUNDING), full);
        reason = "calls take " + millis(runNanos) + " ms; aiming for " + millis(targetNanos) + " of a timeout of "
                + millis(timeoutNanos);
    }

    private void moveTo(double calls, CallWindow full) {
        int next = (int) Math.max(1, Math.min(OPEN - 1, calls));
        if (next < inFlight && isSettled()) {
            baseline.cutAfter(full);
        }
        limit = next;
    }

    /** Whether the last window ran about within the limit, and not in a backlog from before it. */
    private boolean isSettled() {
        return inFlight <= SLOWED * limit + 1;
    }

    private void open(String why) {
        limit = OPEN;
        reason = why;
        delayShare = MOST_DELAY_SHARE;
        yielding = false;
    }

    private static long millis(double nanos) {
        return Math.round(nanos / 1e6);
    }

    /** Whether queueing takes a good part of its callers' time. */
    public boolean suffers() {
        double best = baseline.bestNanos;
        return timeoutNanos > best && runNanos - best > SUFFERING_SHARE * (timeoutNanos - best);
    }

    /** Whether the deadline is a poor guide: it is missing or far off, or a few calls are far slower than the mean. */
    public boolean needsTrials() {
        return timeoutNanos == 0 || timeoutNanos >= LONG_TIMEOUT_NANOS || lateTails > 0.5;
    }

    /** The quickest that a window of its calls has run. */
    public double bestNanos() {
        return baseline.bestNanos;
    }

    public int limit() {
        return limit;
    }

    public String reason() {
        return reason;
    }
}

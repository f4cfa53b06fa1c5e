package dev.elasticpool.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * How long a method's calls take when they queue for nothing. It is never seen directly, so there are two estimates:
 * one that errs low, to tell that calls have slowed, and one that needs proof, to keep a limit from going too low.
 */
final class RunTimeBaseline {
    /** In a calm window the estimates move this much of the way to its run time. */
    private static final double DRIFT = 0.1;

    /** Run times are level if they follow the number in flight by less than this. Pure queueing gives 1. */
    private static final double FOLLOWS = 0.35;

    /** How many times apart the numbers in flight must be to tell. */
    private static final double APART = 1.2;

    /** While calls pile up, those that started among few ran among many, so a rise proves less than a cut. */
    private static final double APART_ON_A_RISE = 2;

    /** The quickest window ever. Slowness that is not the method's own may be another's doing, so this never rises. */
    double bestNanos = Double.MAX_VALUE;

    /** The quickest window lately. */
    double leastNanos = Double.MAX_VALUE;

    /** What calls took while the method kept up with its load, or did not get quicker with fewer. Zero until then. */
    double provenNanos;

    /** The first window after a pile-up, and those that led to the first cut and to the last. */
    private @Nullable CallWindow beforeRise;

    private @Nullable CallWindow beforeFirstCut;
    private @Nullable CallWindow beforeLastCut;

    /** Returns whether the window proves that the run time does not depend on the number in flight. */
    boolean accept(CallWindow window, boolean calm, boolean piledUp) {
        double run = window.meanRunNanos();
        double atMost = run + window.noiseNanos();
        if (calm) {
            leastNanos += DRIFT * Math.max(0, run - leastNanos);
            provenNanos += DRIFT * (run - provenNanos);
        }
        bestNanos = Math.min(bestNanos, atMost);
        leastNanos = Math.min(leastNanos, atMost);
        provenNanos = Math.min(provenNanos, atMost + window.noiseNanos());
        boolean level = isLevel(beforeRise, window, APART_ON_A_RISE)
                || isLevel(window, beforeFirstCut, APART)
                || isLevel(window, beforeLastCut, APART);
        if (level) {
            provenNanos = run;
            leastNanos = run;
        }
        if (level || calm) {
            beforeRise = null;
            beforeFirstCut = null;
            beforeLastCut = null;
        } else if (piledUp) {
            beforeRise = window;
        } else if (beforeRise != null && run > APART * beforeRise.meanRunNanos()) {
            beforeRise = null;
        }
        return level;
    }

    /** For a window that ran within the limit. One from a backlog that was draining would look too quick. */
    void cutAfter(CallWindow window) {
        beforeFirstCut = beforeFirstCut == null ? window : beforeFirstCut;
        beforeLastCut = window;
    }

    private static boolean isLevel(@Nullable CallWindow fewer, @Nullable CallWindow more, double apart) {
        if (fewer == null || more == null || more.meanInFlight() < apart * fewer.meanInFlight()) {
            return false;
        }
        double ifQueueing = more.meanRunNanos() * (1 - fewer.meanInFlight() / more.meanInFlight());
        double seen = Math.abs(more.meanRunNanos() - fewer.meanRunNanos());
        return seen + Math.hypot(fewer.noiseNanos(), more.noiseNanos()) < FOLLOWS * ifQueueing;
    }
}

package dev.elasticpool.internal.limit;

import java.util.ArrayDeque;
import java.util.Queue;

/** Follows a method's cohorts, to tell whether its calls take longer because more of them are in flight. */
final class Trend {
    /*
     * In a queue, the run time grows in step with the calls in flight, so their ratio, the rate, stays the same. A method
     * that has only become slower shows one fall of the rate. After that more calls are in flight but take no longer, so
     * the rate climbs. Either change starts the count of rises again, and it takes two rises to show a queue.
     */

    /** A call that ends within this part of its timeout came from a cache, or failed at once. */
    static final double AT_ONCE = 0.01;

    /** A cohort closes when it has this many calls and spans this part of a timeout, or else at half a timeout. */
    private static final int COHORT_CALLS = 6;

    private static final double COHORT_SPAN = 0.05;

    /** A rise is this factor more of both run time and calls in flight. Less would be lost in the noise. */
    private static final double RISE = 1.3;

    /** A cohort is waited for until the longest timeout has passed, or this many of the usual one. */
    private static final int MOST_TIMEOUTS = 4;

    Cohort open = new Cohort();

    // Of the latest cohort of which three quarters have ended, or whose time is up.
    double runNanos;
    double inFlight;
    boolean overdue;

    /** Whether the latest look brought such a cohort. */
    boolean fresh;

    /** Bounded, since each spans a part of a timeout, and none stays beyond its time. */
    private final Queue<Cohort> closed = new ArrayDeque<>();

    // Of the cohort at which the count last changed.
    private double markedRun;
    private double markedInFlight;

    private int rises;

    boolean showsQueue() {
        return rises > 1;
    }

    /** Asks for new evidence, after a limit has been taken away. */
    void doubt() {
        rises = 0;
    }

    void advance(MethodLimit method, long now) {
        double timeout = method.timeoutNanos;
        double span = (double) (now - open.openedAt) / timeout;
        boolean full = open.calls() >= Math.min(method.limit(), COHORT_CALLS) && span >= COHORT_SPAN;
        if (open.started > 0 && (full || 2 * span > 1)) {
            closed.add(open);
            open = new Cohort();
        }
        fresh = false;
        for (Cohort cohort = closed.peek(); cohort != null; cohort = closed.peek()) {
            boolean late = cohort.age(now) > method.longestTimeoutNanos;
            // Under a limit the true run time is worth waiting for, since it shows whether a cut was free.
            boolean timeIsUp =
                    (late && method.inferred.limit == MethodLimit.OPEN) || cohort.age(now) > MOST_TIMEOUTS * timeout;
            if (4 * cohort.unfinished > cohort.calls() && !timeIsUp) {
                return;
            }
            closed.remove();
            fresh = true;
            overdue = late && 2 * cohort.unfinished > cohort.started;
            inFlight = cohort.inFlight();
            runNanos = Math.max(AT_ONCE * timeout, cohort.runNanos(now));
            countRises();
        }
    }

    private void countRises() {
        double more = inFlight / markedInFlight;
        double longer = runNanos / markedRun;
        boolean inStep = more < RISE * RISE * longer && longer < RISE * RISE * more;
        if (!inStep || (more > RISE && longer > RISE)) {
            rises = inStep ? rises + 1 : 0;
            markedInFlight = inFlight;
            markedRun = runNanos;
        }
    }
}

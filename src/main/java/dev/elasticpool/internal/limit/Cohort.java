package dev.elasticpool.internal.limit;

/**
 * Internal. Some calls of a method that started one after another. Calls are grouped by their start, since those that
 * end together are at first only the quicker ones.
 */
public final class Cohort {
    long openedAt;
    int started;
    int unfinished;

    private int finished;
    private long inFlightSum;

    /** Of the unfinished calls, counted from the opening. */
    private double startSum;

    private double runSum;
    private double runSquares;

    void started(int inFlight, long now) {
        openedAt = started++ == 0 ? now : openedAt;
        unfinished++;
        inFlightSum += inFlight;
        startSum += (double) (now - openedAt);
    }

    /** {@code ranNanos} is zero for a call that says nothing of queues: it did not run, or was answered at once. */
    void ended(long startedAt, long ranNanos) {
        unfinished--;
        startSum -= (double) (startedAt - openedAt);
        finished += Long.signum(ranNanos);
        runSum += (double) ranNanos;
        runSquares += (double) ranNanos * (double) ranNanos;
    }

    int calls() {
        return finished + unfinished;
    }

    /** How many of the method's calls were in flight as these started. */
    double inFlight() {
        return (double) inFlightSum / started;
    }

    /** The mean age of the unfinished calls. */
    double age(long now) {
        return (double) (now - openedAt) - startSum / Math.max(1, unfinished);
    }

    /** The mean run time so far, weighted by itself, so that quick calls among slow ones hardly lower it. */
    double runNanos(long now) {
        double age = age(now);
        return calls() == 0 ? 0 : (runSquares + unfinished * age * age) / Math.max(1, runSum + unfinished * age);
    }
}

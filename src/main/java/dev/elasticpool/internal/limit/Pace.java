package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.SECONDS;

/** How often a method's calls start, and how long they take now and usually. */
final class Pace {
    /** The run time of ended calls follows about this many of them, and the age of the others this many looks. */
    private static final int SMOOTHING = 6;

    /** The usual run time takes about this long to follow a rise, so that an overload does not become usual. */
    private static final long RISING_NANOS = SECONDS.toNanos(30);

    /** Calls started a nanosecond. */
    double rate;

    double usualNanos;

    /** When a call last ended that was not answered at once. */
    long movedAt;

    private double endedNanos;
    private int ended;
    private long endedAt;
    private int startedSinceLook;

    // Of the calls in flight. The sum may wrap.
    private long startSum;
    private double ageNanos;

    void started(long now) {
        startedSinceLook++;
        startSum += now;
    }

    /** {@code ranNanos} is negative for a call that did not run after all. */
    void ended(long startedAt, long ranNanos) {
        startSum -= startedAt;
        if (ranNanos >= 0) {
            ended = Math.min(ended + 1, SMOOTHING);
            endedNanos += ((double) ranNanos - endedNanos) / ended;
            double passed = (double) (startedAt + ranNanos - endedAt);
            double weight = passed / (endedNanos < usualNanos ? MethodLimits.MEMORY_NANOS : RISING_NANOS);
            usualNanos += (endedNanos - usualNanos) * (ended == 1 ? 1 : Math.min(1, weight));
            endedAt = startedAt + ranNanos;
        }
    }

    /** For a method that has not been looked at for a while. */
    void resume() {
        rate = 0;
        ageNanos = 0;
        startedSinceLook = 0;
    }

    void look(int inFlight, long now) {
        rate += 2 * (startedSinceLook - rate * MethodLimits.LOOK_NANOS) / MethodLimits.MEMORY_NANOS;
        startedSinceLook = 0;
        ageNanos += ((double) (now * inFlight - startSum) / Math.max(1, inFlight) - ageNanos) / SMOOTHING;
    }

    /** Between what ended calls took, which is known late, and what those in flight will take if they are halfway. */
    double recentNanos() {
        return endedNanos / 2 + ageNanos;
    }

    boolean isSlowedBy(double factor) {
        return recentNanos() > factor * usualNanos;
    }
}

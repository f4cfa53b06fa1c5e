package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import org.jspecify.annotations.Nullable;

/** The limit that a method has for a queue that cannot be seen. */
final class InferredLimit {
    /*
     * The limit is the method's rate times the run time to aim for. That is a part of its timeout, or less if a victim has
     * no time to spare. If fewer calls in flight lower the rate, the cut was not free: those calls did not queue. The aim
     * then stays well above what they took, so the limit grows until it holds nothing back, or until a queue forms.
     */

    /** The part of a timeout to aim for. The rest is for uneven run times, and for the wait in the lane. */
    private static final double AIM = 0.3;

    /** One cut leaves at least this share of the calls. */
    private static final double CUT = 0.7;

    /** A figure that keeps this share of itself has not changed. */
    private static final double SAME = 0.8;

    /** While a queue keeps run times at a raised aim, each cohort leaves this share of it. */
    private static final double EASING = 0.95;

    /** A queue has stopped when this many calls should have ended, and none has. */
    private static final int MISSED_CALLS = 6;

    int limit = MethodLimit.OPEN;
    Reason reason = Reason.OPEN;

    /** Whether it has been limited since its calls were last in time. Lateness alone is then no reason to try again. */
    boolean tried;

    /** Calls a nanosecond, by Little's law. */
    private double rate;

    // Before the cuts that have yet to prove free.
    private double uncutRate;
    private double uncutInFlight;

    private double leastAimNanos;

    /** How much longer a method's calls could take. Negative if they take too long. */
    static double spare(MethodLimit method) {
        return AIM * method.timeoutNanos - method.pace.recentNanos();
    }

    void begin(MethodLimit method, @Nullable MethodLimit victim, long now) {
        rate = method.trend.inFlight / method.trend.runNanos;
        tried = true;
        uncutRate = 0;
        leastAimNanos = 0;

        method.heldBackAt = now;
        aim(method, victim, CUT * method.trend.inFlight);
    }

    /** A queue moves. Calls that stop ending, and delay nobody, wait for something else. */
    void follow(MethodLimit method, @Nullable MethodLimit victim, long now) {
        Trend trend = method.trend;
        double silence = (double) (now - method.pace.movedAt);
        boolean harmless = victim == null || spare(victim) > 0;
        boolean stopped = silence * rate > MISSED_CALLS && CUT * silence > trend.runNanos && method.inFlight >= limit;

        if ((stopped && harmless) || now - method.heldBackAt > MethodLimits.MEMORY_NANOS) {
            limit = MethodLimit.OPEN;
            trend.doubt();
        } else if (trend.fresh) {
            rate = (rate + trend.inFlight / trend.runNanos) / 2;
            double fewest = CUT * Math.min(trend.inFlight, limit);
            // Calls that stay well within the limit are no reason to lower it.
            aim(method, victim, trend.inFlight < CUT * limit ? limit : fewest);
        }
    }

    private void aim(MethodLimit method, @Nullable MethodLimit victim, double fewest) {
        Trend trend = method.trend;
        double own = AIM * method.timeoutNanos;
        judgeCuts(trend, limit <= method.floor && trend.inFlight < limit + 1 && trend.runNanos > own);
        double aim = victim == null ? own : Math.min(own, trend.inFlight / rate + spare(victim));
        double wanted = Math.ceil(Math.max(fewest, rate * Math.max(aim, leastAimNanos)));
        limit = (int) Math.max(method.floor, Math.min(MethodLimit.OPEN - 1, wanted));

        long millis = NANOSECONDS.toMillis((long) method.pace.recentNanos());
        long timeout = NANOSECONDS.toMillis((long) method.timeoutNanos);
        String delayed = victim == null ? null : victim.name;
        reason = places -> "its calls queue out of sight, and take " + millis + " ms of a timeout of " + timeout
                + (delayed == null ? "" : "; those of " + delayed + " are delayed too");
    }

    /** {@code tooSlowAtFloor} says that calls take longer than the aim even at the lowest limit. */
    private void judgeCuts(Trend trend, boolean tooSlowAtFloor) {
        boolean cutsCost = tooSlowAtFloor || (rate < SAME * uncutRate && trend.inFlight < SAME * uncutInFlight);
        if (cutsCost) {
            // Calls that take as long as before leave no doubt, so the rate need not be smoothed.
            if (trend.runNanos * uncutRate > SAME * uncutInFlight) {
                rate = trend.inFlight / trend.runNanos;
            }
            leastAimNanos = trend.inFlight / rate / (SAME * SAME);
        } else if (trend.runNanos > SAME * leastAimNanos) {
            leastAimNanos *= EASING;
        }
        if (cutsCost || rate >= uncutRate || trend.inFlight >= uncutInFlight) {
            uncutRate = rate;
            uncutInFlight = trend.inFlight;
        }
    }
}

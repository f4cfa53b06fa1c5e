package dev.elasticpool.internal.limit;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the queues that cannot be seen, in another process or in a future, and the method that fills one. */
final class HiddenQueues {
    /*
     * Slow calls alone never lead to a limit. A timeout must be in danger, and there must be a sign that calls queue:
     *
     * - the method's run time has grown in step with its calls in flight;
     * - most of its calls are late, and yet some end, so it has not simply hung;
     * - another method, its victim, has slowed down with it, and one of them shows such growth or both are badly slowed.
     *
     * All who stand in a queue look alike, so only the heaviest is limited. That is the one whose calls need the most time,
     * once the delay that all of them suffer is left out.
     */

    /** A method is slowed when its calls take this many times their usual, and badly slowed at the next. */
    private static final double SLOWED = 1.5;

    private static final double BADLY_SLOWED = 5;

    /** The part of its timeout at which a slowed method counts as a victim. At twice that, it is in danger. */
    private static final double SUFFERS = 0.25;

    /** The part of its timeout at which calls begin to be late. */
    private static final double LATE = 0.8;

    /** With fewer calls in flight, chance looks too much like a queue. */
    private static final int FEWEST_IN_FLIGHT = 8;

    private HiddenQueues() {}

    static void update(List<MethodLimit> methods, boolean mayLimit, long now) {
        double delay = Double.MAX_VALUE;
        boolean anyQueue = false;
        for (MethodLimit method : methods) {
            method.pace.look(method.inFlight, now);
            method.trend.advance(method, now);
            method.inferred.tried &= method.trend.overdue || method.trend.runNanos > LATE * method.timeoutNanos;
            anyQueue |= method.trend.showsQueue() && method.inFlight >= FEWEST_IN_FLIGHT;
            method.suffered &= now - method.sufferedAt < MethodLimits.MEMORY_NANOS;
            if (takesOver(method, SUFFERS, SLOWED)) {
                delay = Math.min(delay, method.pace.recentNanos() - method.pace.usualNanos);
                method.suffered = true;
                method.sufferedAt = now;
            }
        }
        MethodLimit heaviest = heaviest(methods, delay == Double.MAX_VALUE ? 0 : delay);
        for (MethodLimit method : methods) {
            if (method.inferred.limit != MethodLimit.OPEN) {
                method.inferred.follow(method, victim(methods, method), now);
            } else if (method == heaviest
                    && mayLimit
                    && !method.isBehindOthers(now)
                    && method.limit() == MethodLimit.OPEN
                    && method.inFlight >= FEWEST_IN_FLIGHT
                    && method.trend.runNanos > 0) {
                MethodLimit victim = victim(methods, method);
                if (endangersItself(method, now) || (victim != null && endangers(method, victim, anyQueue, now))) {
                    method.inferred.begin(method, victim, now);
                }
            }
        }
    }

    private static @Nullable MethodLimit heaviest(List<MethodLimit> methods, double delay) {
        MethodLimit heaviest = null;
        double most = -1;
        for (MethodLimit method : methods) {
            Pace pace = method.pace;
            double need = pace.rate * Math.max(pace.usualNanos, pace.recentNanos() - delay);
            boolean suspect = method.limit() != MethodLimit.OPEN
                    || method.trend.overdue
                    || method.trend.showsQueue()
                    || pace.isSlowedBy(SLOWED);
            if (suspect && need > most) {
                heaviest = method;
                most = need;
            }
        }
        return heaviest;
    }

    /** Of the other methods that lately suffered, the one with the least time to spare. */
    private static @Nullable MethodLimit victim(List<MethodLimit> methods, MethodLimit of) {
        return methods.stream()
                .filter(method -> method != of && method.suffered && method.limit() == MethodLimit.OPEN)
                .min(Comparator.comparingDouble(InferredLimit::spare))
                .orElse(null);
    }

    private static boolean endangersItself(MethodLimit method, long now) {
        Trend trend = method.trend;
        double expected = trend.runNanos * method.inFlight / trend.inFlight;
        return (trend.showsQueue() && method.pace.isSlowedBy(SLOWED) && expected > LATE * method.timeoutNanos)
                || (isOverdue(method) && moves(method, now) && !method.inferred.tried);
    }

    private static boolean endangers(MethodLimit method, MethodLimit victim, boolean anyQueue, long now) {
        return (anyQueue && takesOver(victim, 2 * SUFFERS, SLOWED))
                || (method.pace.isSlowedBy(BADLY_SLOWED)
                        && takesOver(victim, LATE, BADLY_SLOWED)
                        && moves(victim, now)
                        && 2 * victim.inFlight > FEWEST_IN_FLIGHT);
    }

    /** Whether its calls take more than this part of their timeout, and this many times their usual. */
    private static boolean takesOver(MethodLimit method, double part, double factor) {
        return method.pace.recentNanos() > part * method.timeoutNanos && method.pace.isSlowedBy(factor);
    }

    private static boolean isOverdue(MethodLimit method) {
        return method.trend.fresh && method.trend.overdue && 2 * method.inFlight > method.trend.inFlight;
    }

    private static boolean moves(MethodLimit method, long now) {
        return 2.0 * (double) (now - method.pace.movedAt) < method.timeoutNanos;
    }
}

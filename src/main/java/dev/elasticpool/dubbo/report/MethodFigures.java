package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.limit.Queueing;
import dev.elasticpool.internal.limit.Reason;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Totals;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Internal. One method's part of a {@link CallsSnapshot}. Immutable. */
public final class MethodFigures {
    /** How many times its usual run time makes a method slow. */
    private static final int SLOW = 2;

    /** {@code SERVICE.METHOD}. */
    public final String name;

    public final CallFigures all;

    /** By caller, worst first. */
    public final Map<String, CallFigures> callers;

    /** From the method's first call. */
    public final Totals sinceStart;

    /** The tightest of the bounds on its calls in flight. */
    public final int limit;

    /** Whether that is the limit that moves. */
    final boolean isLimited;

    /** From its first call, those that ended close to their timeout or after it. */
    public final long closeToTimeout;

    /** From its first call, those whose handler was interrupted for being late. */
    public final long interrupted;

    /** From its first call, those that found it switched off. */
    public final long switchedOff;

    /** Null if its handlers were never seen to queue. */
    public final @Nullable Queueing queueing;

    /** How many of its handlers are seen to queue now. */
    public final int queueingNow;

    private final Reason reason;
    private final IntFunction<String> places;

    MethodFigures(
            MethodShare method,
            List<LaneFigures> lanes,
            int poolLimit,
            CallsSnapshot.Bounds bounds,
            IntFunction<String> places,
            long now) {
        this.places = places;
        name = method.name;
        callers = LaneFigures.byCaller(lanes);
        all = CallFigures.sum(callers.values());
        sinceStart = method.tally.sinceStart();
        closeToTimeout = method.closeToTimeout();
        interrupted = method.interrupted.get();
        switchedOff = method.switchedOff.get();
        Queueing seen = method.limit.queueing();
        queueing = seen;
        queueingNow = seen != null && seen.isRecent(now) ? seen.waiting : 0;

        int moving = bounds == CallsSnapshot.Bounds.CAPS_AND_LIMITS ? method.limit.limit() : Integer.MAX_VALUE;
        int ofService = bounds == CallsSnapshot.Bounds.NONE ? Integer.MAX_VALUE : method.serviceCap.maxRunning();
        int own = bounds == CallsSnapshot.Bounds.NONE ? Integer.MAX_VALUE : method.cap.maxRunning();
        limit = Math.min(Math.min(poolLimit, moving), Math.min(ofService, own));
        isLimited = limit < poolLimit && limit == moving;
        String bound = limit == poolLimit
                ? "the pool's limit"
                : limit == ofService ? "its service's max-running" : "max-running";
        reason = isLimited ? method.limit.reason() : names -> bound;
    }

    /** Whether a bound of its own keeps calls from starting. */
    boolean isHeldBack(int poolLimit) {
        return isLimited || (limit < poolLimit && all.heldUp() > 0);
    }

    /** Whether calls of this age, or those that have lately ended, are slow beside its past. */
    boolean isSlowerThanUsual(long ageNanos) {
        Totals.Times past = sinceStart.runs();
        return past.meanNanos() > 0
                && (ageNanos > SLOW * past.percentile(99)
                        || all.perSecond.runs().meanNanos() > SLOW * past.meanNanos());
    }

    /** The thread time that one more of its calls would take. Running calls speak for a method of which none ends. */
    double costNanos() {
        double recent = all.perSecond.runs().meanNanos();
        return recent > 0
                ? recent
                : Math.max((double) all.oldestRunningNanos, sinceStart.runs().meanNanos());
    }

    // These may read a thread's stack, so they are only for those who show them.

    public String limitReason() {
        return reason.words(places);
    }

    /** Completes "its calls wait ...". Empty if they never did. */
    public String queueingPlace() {
        return queueing == null ? "" : places.apply(queueing.place);
    }
}

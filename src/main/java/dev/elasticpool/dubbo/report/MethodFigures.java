package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.limit.MethodLimit;
import dev.elasticpool.internal.limit.Reason;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Totals;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Internal. One method's part of a {@link PoolSnapshot}. Immutable. */
public final class MethodFigures {
    /** {@code SERVICE.METHOD}. */
    public final String name;

    public final CallFigures all;

    /** By caller, worst first. */
    public final Map<String, CallFigures> callers;

    /** From the method's first call. */
    public final Totals sinceStart;

    /** The tightest of the bounds on its calls in flight. */
    public final int limit;

    private final Supplier<String> reason;

    MethodFigures(Pool pool, MethodShare method, List<LaneFigures> lanes) {
        name = method.name;
        callers = LaneFigures.byCaller(lanes);
        all = CallFigures.sum(callers.values());
        sinceStart = method.tally.sinceStart();
        int least = pool.limit();
        Supplier<String> why = () -> "the pool's limit";
        Gate gate = pool.gate();
        if (gate != null && gate.isFair()) {
            MethodLimit adaptive = method.limit;
            if (pool.spec().sizesItself() && adaptive.limit() < least) {
                least = adaptive.limit();
                Reason adaptives = adaptive.reason();
                why = () -> adaptives.words(gate.lookout::nameOf);
            }
            if (method.serviceCap.most < least) {
                least = method.serviceCap.most;
                why = () -> "its service's max-running";
            }
            if (method.cap.most < least) {
                least = method.cap.most;
                why = () -> "max-running";
            }
        }
        limit = least;
        reason = why;
    }

    /** It may read a thread's stack, so it is only for those who show it. */
    public String limitReason() {
        return reason.get();
    }
}

package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodLimit;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Totals;
import java.util.List;
import java.util.Map;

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

    public final String limitReason;

    MethodFigures(Pool pool, MethodShare method, List<LaneFigures> lanes) {
        name = method.name;
        callers = LaneFigures.byCaller(lanes);
        all = CallFigures.sum(callers.values());
        sinceStart = method.tally.sinceStart();
        int least = pool.limit();
        String reason = "the pool's limit";
        Gate gate = pool.gate();
        if (gate != null && gate.isFair()) {
            MethodLimit adaptive = method.limit();
            if (adaptive != null && pool.spec().sizesItself() && adaptive.limit() < least) {
                least = adaptive.limit();
                reason = adaptive.reason();
            }
            if (method.serviceCap.most < least) {
                least = method.serviceCap.most;
                reason = "its service's max-running";
            }
            if (method.cap.most < least) {
                least = method.cap.most;
                reason = "max-running";
            }
        }
        limit = least;
        limitReason = reason;
    }
}

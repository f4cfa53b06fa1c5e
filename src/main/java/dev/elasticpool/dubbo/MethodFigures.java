package dev.elasticpool.dubbo;

import dev.elasticpool.internal.calls.CallFigures;
import dev.elasticpool.internal.calls.MethodLimit;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.pool.Pool;
import java.util.List;
import java.util.Map;

/** Internal. One method's part of a {@link PoolSnapshot}. Immutable. */
public final class MethodFigures {
    /** {@code SERVICE.METHOD}. */
    public final String name;

    public final CallFigures all;

    /** By caller, worst first. */
    public final Map<String, CallFigures> callers;

    /** These four run from the method's first call. */
    public final long served;

    public final long shed;
    public final long refused;
    public final long busyNanos;

    /** The tightest of the bounds on its calls in flight. */
    public final int limit;

    public final String limitReason;

    MethodFigures(Pool pool, MethodShare method, List<CallFigures.Row> rows) {
        name = method.name;
        callers = CallFigures.byCaller(rows);
        all = CallFigures.sum(callers.values());
        served = method.totals.served.sum();
        shed = method.totals.shed.sum();
        refused = method.totals.refused.sum();
        busyNanos = method.totals.busyNanos.sum();

        int least = pool.limit();
        String reason = "the pool's limit";
        if (pool.gate().isOn()) {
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

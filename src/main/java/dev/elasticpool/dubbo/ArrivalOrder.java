package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.CallerTimeout;
import dev.elasticpool.internal.policy.LateRule;
import dev.elasticpool.internal.policy.LeastRun;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.Gate;
import dev.elasticpool.internal.pool.PoolLoad;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

/** With {@code fair-share=false}, a call has done its waiting in the engine's queue. This runs it, or sheds it if late. */
final class ArrivalOrder {
    private final ManagedPool pool;
    private final LateRule rule = new LateRule();

    ArrivalOrder(ManagedPool pool) {
        this.pool = pool;
    }

    Result invoke(CurrentTask task, Invoker<?> filters, ManagedService service, Invocation call) {
        ServiceMethod method = service.method(call);
        if (!pool.sheds()) {
            return run(task, filters, method, call);
        }
        LeastRun leastRun = method.share.leastRun;
        long start = System.nanoTime();
        long waited = start - task.submittedAt();
        PoolLoad load = pool.pool.load();
        rule.started(start, waited, load.waiting);
        long timeout = CallerTimeout.of(call);
        if (timeout > 0
                && rule.isLate(start, waited, timeout, leastRun.nanos(start, timeout), load.waiting, load.threads)
                && method.mayShed(call)) {
            return pool.errors.shed(task, filters, method, call, timeout);
        }
        leastRun.tried(start);
        try {
            return run(task, filters, method, call);
        } finally {
            long end = System.nanoTime();
            rule.served(end - start);
            leastRun.ran(end - start, end);
        }
    }

    private Result run(CurrentTask task, Invoker<?> filters, ServiceMethod method, Invocation call) {
        task.handles(method.share, GatedInvocation.callerOf(call));
        Gate gate = pool.pool.gate();
        gate.countUngated(1);
        try {
            return filters.invoke(call);
        } finally {
            gate.countUngated(-1);
        }
    }
}

package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.CallerTimeout;
import dev.elasticpool.dubbo.compat.ForwardingInvoker;
import dev.elasticpool.internal.policy.LateRule;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.PoolLoad;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

/** Stands before a service's filters, and decides what becomes of each remote call that its pool has decoded. */
final class AdmissionInvoker<T> extends ForwardingInvoker<T> {
    private final ManagedService service;

    AdmissionInvoker(Invoker<T> filters, ManagedService service) {
        super(filters);
        this.service = service;
    }

    @Override
    public Result invoke(Invocation call) {
        CurrentTask task = CurrentTask.claim();
        ManagedPool pool = service.pool;
        if (task == null || pool == null || task.pool() != pool.pool || !pool.sheds()) {
            return next.invoke(call);
        }
        ServiceMethod method = service.method(call);
        long start = System.nanoTime();
        long waited = start - task.submittedAt();
        PoolLoad load = pool.pool.load();
        pool.lateRule.started(start, waited, load.waiting);
        long timeout = CallerTimeout.of(call);
        if (timeout > 0
                && pool.lateRule.isLate(start, waited, timeout, method.leastRunNanos.get(), load.waiting, load.threads)
                && method.mayShed(call)) {
            task.markShed();
            return pool.errors.shed(next, method, call, waited, timeout);
        }
        try {
            return next.invoke(call);
        } finally {
            long ran = System.nanoTime() - start;
            pool.lateRule.served(ran);
            method.leastRunNanos.updateAndGet(least -> LateRule.nextLeastRun(least, ran));
        }
    }
}

package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.ForwardingInvoker;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.Refused;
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
        if (task == null || pool == null || task.pool() != pool.pool) {
            return next.invoke(call);
        }
        Refused refused = task.refused();
        if (refused != null) {
            return pool.errors.refuse(task, next, service.method(call), call, refused);
        }
        return pool.pool.gate().isOn()
                ? new GatedInvocation(pool, next, service.method(call), call, task.submittedAt()).enter(task)
                : pool.arrivalOrder.invoke(task, next, service, call);
    }
}

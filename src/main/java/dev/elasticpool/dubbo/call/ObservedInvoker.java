package dev.elasticpool.dubbo.call;

import dev.elasticpool.dubbo.compat.ForwardingInvoker;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.gate.Observer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.jspecify.annotations.Nullable;

/** Internal. Stands before a service that runs on one of Dubbo's own pools, and does nothing until its port is observed. */
public final class ObservedInvoker<T> extends ForwardingInvoker<T> {
    private final ServiceMethods methods;
    private final Supplier<@Nullable Observer> observers;

    public ObservedInvoker(Invoker<T> filters, ServiceMethods methods, Supplier<@Nullable Observer> observers) {
        super(filters);
        this.methods = methods;
        this.observers = observers;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback only counts.
    public Result invoke(Invocation call) {
        Observer observer = observers.get();
        if (observer == null) {
            return next.invoke(call);
        }
        ServiceMethod target = methods.method(call);
        long timeout = target.timeoutOf(call);
        CurrentTask task = observer.enter(
                target.share, RemoteCall.callerOf(call), timeout, target.patienceOf(call, timeout, getUrl()));
        CompletableFuture<?> pending = null;
        try {
            Result result = next.invoke(call);
            pending = RemoteCall.pendingResponseOf(result);
            return result;
        } finally {
            Call ended = observer.leave(task, pending != null);
            if (pending != null) {
                pending.whenComplete((response, failure) -> observer.complete(ended));
            }
        }
    }
}

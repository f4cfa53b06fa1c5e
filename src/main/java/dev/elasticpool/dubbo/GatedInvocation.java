package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.CallContext;
import dev.elasticpool.dubbo.compat.CallerTimeout;
import dev.elasticpool.dubbo.compat.DeferredResult;
import dev.elasticpool.dubbo.compat.TripleCancellation;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.Gate;
import dev.elasticpool.internal.pool.GatedCall;
import dev.elasticpool.internal.pool.Refusal;
import dev.elasticpool.internal.pool.Refused;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.jspecify.annotations.Nullable;

/** A remote call on a pool with fair shares: it runs at once, or waits at the gate and carries on from another worker. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass an outcome on.
final class GatedInvocation extends GatedCall {
    private final ManagedPool pool;
    private final Invoker<?> filters;
    private final ServiceMethod target;
    private final Invocation call;

    // Set before the call is parked, which publishes them.
    private @Nullable BooleanSupplier cancelled;
    private @Nullable CompletableFuture<AppResponse> reply;

    /** Null for a call that keeps its thread, which then waits for {@link #reply}. */
    private @Nullable Runnable continuation;

    GatedInvocation(ManagedPool pool, Invoker<?> filters, ServiceMethod target, Invocation call, long arrivedAt) {
        super(target.share, callerOf(call), target.priorityOf(call), arrivedAt);
        this.pool = pool;
        this.filters = filters;
        this.target = target;
        this.call = call;
    }

    /** Triple has made an attachment of its header by now. */
    static String callerOf(Invocation call) {
        Object sent = call.getObjectAttachment("remote.application");
        String name = sent instanceof String ? (String) sent : "";
        return name.length() > UserText.LONGEST_LABEL ? name.substring(0, UserText.LONGEST_LABEL) : name;
    }

    Result enter(CurrentTask task) {
        Gate gate = pool.pool.gate();
        boolean adaptive = pool.pool.spec().sizesItself();
        if (adaptive) {
            timeoutNanos = CallerTimeout.of(call);
        }
        if (gate.tryStart(this, task)) {
            return runHandler(task);
        }
        timeoutNanos = CallerTimeout.of(call);
        bytes = Footprint.of(call);
        if (target.mayShed(call)) {
            sheddable = timeoutNanos > 0;
            cancelled = TripleCancellation.of(call, filters.getUrl());
        }
        CompletableFuture<AppResponse> later = new CompletableFuture<>();
        reply = later;
        if (target.opensClientStream(call)) {
            // Dubbo needs the handler's observer before it reads the stream's first message.
            return gate.parkAndWait(this, later) ? actOnOutcome(task) : refuse(task);
        }
        CallContext context = CallContext.take();
        continuation = inThisContext(() -> resume(context, later));
        Result result = new DeferredResult(later, call);
        task.markParked();
        gate.park(this);
        return result;
    }

    @Override
    protected boolean isCancelled() {
        return cancelled != null && cancelled.getAsBoolean();
    }

    @Override
    protected boolean decided() {
        if (continuation == null) {
            Objects.requireNonNull(reply).complete(new AppResponse());
            return false;
        }
        if (state() == State.WITHDRAWN) {
            abandon();
            return false;
        }
        return true;
    }

    @Override
    protected void abandon() {
        Objects.requireNonNull(reply).completeExceptionally(pool.errors.stopped(filters, call));
    }

    @Override
    public void run() {
        Objects.requireNonNull(continuation).run();
    }

    private void resume(CallContext context, CompletableFuture<AppResponse> later) {
        CallContext workers = CallContext.take();
        try {
            context.install();
            CurrentTask task = Objects.requireNonNull(CurrentTask.claim());
            task.resumes(arrivedAt);
            responseOf(actOnOutcome(task)).whenComplete((response, failure) -> {
                if (failure == null) {
                    later.complete(response);
                } else {
                    later.completeExceptionally(failure);
                }
            });
        } catch (Throwable failure) {
            pool.pool.gate().release(this, false); // In case it failed before the handler's own release.
            later.completeExceptionally(failure);
        } finally {
            workers.install();
        }
    }

    private Result actOnOutcome(CurrentTask task) {
        switch (state()) {
            case RUNNING:
                return runHandler(task);
            case SHED:
                return pool.errors.shed(task, filters, target, call, timeoutNanos);
            case REFUSED:
                return refuse(task);
            case RETURNED:
                return pool.arrivalOrder.invoke(task, filters, target.service, call);
            default:
                throw pool.errors.stopped(filters, call);
        }
    }

    private Result refuse(CurrentTask task) {
        Refused refused = refusal;
        return pool.errors.refuse(
                task,
                filters,
                target,
                call,
                refused == null ? new Refused(Refusal.NO_SHARE, pool.pool.load()) : refused);
    }

    private Result runHandler(CurrentTask task) {
        task.handles(method, null);
        Gate gate = pool.pool.gate();
        CompletableFuture<AppResponse> pending = null;
        try {
            task.giveWay();
            Result result = filters.invoke(call);
            CompletableFuture<AppResponse> response = responseOf(result);
            pending = response.isDone() ? null : response;
            if (pending != null && timeoutNanos == 0) {
                timeoutNanos = CallerTimeout.of(call); // For how long the future counts against caps.
            }
            return result;
        } finally {
            gate.release(this, pending != null);
            if (pending != null) {
                pending.whenComplete((response, failure) -> gate.complete(this));
            }
        }
    }

    private static CompletableFuture<AppResponse> responseOf(Result result) {
        return result instanceof AsyncRpcResult
                ? ((AsyncRpcResult) result).getResponseFuture()
                : CompletableFuture.completedFuture((AppResponse) result);
    }
}

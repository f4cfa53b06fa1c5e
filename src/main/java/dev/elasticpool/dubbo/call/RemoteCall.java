package dev.elasticpool.dubbo.call;

import dev.elasticpool.dubbo.compat.CallContext;
import dev.elasticpool.dubbo.compat.CallerTimeout;
import dev.elasticpool.dubbo.compat.DeferredResult;
import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.dubbo.compat.Triple;
import dev.elasticpool.dubbo.compat.TripleCancellation;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.AgentDoor;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.gate.Ticket;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.jspecify.annotations.Nullable;

/** A remote call: it runs at once, is turned away, or waits at the gate and carries on from another thread. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass an outcome on.
final class RemoteCall extends Ticket {
    final Invoker<?> next;
    final ServiceMethod target;
    final Invocation invocation;

    private final Entrance entrance;
    private final @Nullable AdmissionInvoker<?> before;

    // Set before the call waits, which publishes them.
    private boolean protects;
    private boolean honoursCaps;
    private @Nullable BooleanSupplier cancelled;
    private @Nullable Detached detached;

    /** What a call needs to carry on from another thread. */
    private final class Detached {
        final CompletableFuture<AppResponse> reply = new CompletableFuture<>();
        final Runnable inAgentsContext = AgentDoor.wrap(this::resume);
        final CallContext context = CallContext.take();
        final Result result = new DeferredResult(reply, invocation);

        private void resume() {
            CallContext workers = CallContext.take();
            try {
                context.install();
                responseOf(act(state(), CurrentTask.ofThisThread())).whenComplete((response, failure) -> {
                    if (failure == null) {
                        reply.complete(response);
                    } else {
                        reply.completeExceptionally(failure);
                    }
                });
            } catch (Throwable failure) {
                reply.completeExceptionally(failure);
            } finally {
                workers.install();
            }
        }
    }

    RemoteCall(
            Entrance entrance,
            Invoker<?> next,
            @Nullable AdmissionInvoker<?> before,
            ServiceMethod target,
            Invocation invocation,
            long arrivedAt) {
        super(target.share, callerOf(invocation), target.priorityOf(invocation), arrivedAt);
        this.entrance = entrance;
        this.next = next;
        this.before = before;
        this.target = target;
        this.invocation = invocation;
        timeoutNanos = target.timeoutOf(invocation);
    }

    /** Triple has made an attachment of its header by now. */
    static String callerOf(Invocation invocation) {
        Object sent = invocation.getObjectAttachment("remote.application");
        String name = sent instanceof String ? (String) sent : "";
        return name.length() > UserText.LONGEST_LABEL ? name.substring(0, UserText.LONGEST_LABEL) : name;
    }

    Result enter(CurrentTask task) {
        protects = task.gate().protects();
        honoursCaps = task.gate().isFair();
        if (isSwitchedOff()) {
            task.leaveUncounted();
            return entrance.errors.switchedOff(this);
        }
        sheddable = protects && timeoutNanos > 0 && target.mayShed(invocation);
        if (protects && target.isBoundedByTime(honoursCaps)) {
            patienceNanos = target.patienceOf(invocation, timeoutNanos, next.getUrl());
        }
        State outcome = task.gate().admit(this, task);
        Detached waiting = detached;
        if (waiting != null && outcome == State.WAITING) {
            return waiting.result;
        } else if (waiting != null) {
            waiting.context.install();
        }
        return act(outcome, task);
    }

    private Result act(State outcome, CurrentTask task) {
        switch (outcome) {
            case RUNNING:
                return runHandler(task);
            case SHED:
                return isSwitchedOff() ? entrance.errors.switchedOff(this) : entrance.errors.shed(this);
            case REFUSED:
                return entrance.errors.refuse(this);
            default:
                throw entrance.errors.stopped(this);
        }
    }

    private Result runHandler(CurrentTask task) {
        CallerTimeout.countDown(invocation, startedAt() - arrivedAt);
        if (opensStream()) {
            // It keeps the slot until its task ends, for the messages that have arrived.
            return next.invoke(invocation);
        }
        Gate gate = task.gate();
        CompletableFuture<?> pending = null;
        task.interrupts.enter(this);
        try {
            Result result = next.invoke(invocation);
            pending = pendingResponseOf(result);
            return result;
        } finally {
            task.interrupts.leave();
            gate.release(task, pending != null); // Before the reply, which may bring the caller's next call.
            if (pending != null) {
                pending.whenComplete((response, failure) -> gate.complete(this));
            }
        }
    }

    /** Null unless the handler has returned a future that is not complete. */
    static @Nullable CompletableFuture<?> pendingResponseOf(Result result) {
        CompletableFuture<?> response = result instanceof AsyncRpcResult ? responseOf(result) : null;
        return response == null || response.isDone() ? null : response;
    }

    private static CompletableFuture<AppResponse> responseOf(Result result) {
        return result instanceof AsyncRpcResult
                ? ((AsyncRpcResult) result).getResponseFuture()
                : CompletableFuture.completedFuture((AppResponse) result);
    }

    /** Whether Dubbo's first filters are still to come, and ours is behind them to end the call. */
    boolean canBeEndedByFilter() {
        return before != null && before.hasShedFilter();
    }

    // Waiting

    @Override
    protected boolean prepareToWait() {
        bytes = Footprint.of(invocation);
        URL url = next.getUrl();
        boolean triple = Triple.serves(url);
        if (triple && target.mayBeCancelled(invocation, protects)) {
            cancelled = TripleCancellation.of(invocation);
        }
        // A filter that has run would not find its context again. Before Dubbo 2.7.8 ours is the first.
        boolean beforeFilters = (before != null) == DubboRelease.ORDERS_WRAPPERS;
        // Triple needs a stream's observer before it reads the first message. Other protocols may need any result.
        boolean takesLateResult = triple ? !target.opensClientStream(invocation) : "dubbo".equals(url.getProtocol());
        detached = beforeFilters && takesLateResult ? new Detached() : null;
        return detached != null;
    }

    @Override
    protected boolean opensStream() {
        return Triple.serves(next.getUrl()) && target.isStream(invocation);
    }

    @Override
    protected boolean isCancelled() {
        return isSwitchedOff() || (cancelled != null && cancelled.getAsBoolean());
    }

    private boolean isSwitchedOff() {
        return honoursCaps && method.isSwitchedOff();
    }

    @Override
    public void run() {
        Objects.requireNonNull(detached).inAgentsContext.run();
    }

    @Override
    protected void abandon() {
        Objects.requireNonNull(detached).reply.completeExceptionally(entrance.errors.stopped(this));
    }
}

package dev.elasticpool.dubbo.compat;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Result;

/**
 * Internal. The result of a call that has yet to run, which reaches its caller as if it had run at once. Dubbo's own
 * class would differ in the two ways below, on every release so far.
 */
public final class DeferredResult extends AsyncRpcResult {
    private static final long serialVersionUID = 1;

    private final transient CompletableFuture<AppResponse> reply;

    public DeferredResult(CompletableFuture<AppResponse> reply, Invocation call) {
        super(reply, call);
        this.reply = reply;
    }

    /**
     * Triple reads the reply's attachments, and on 3.1 its exception, from inside a callback. Dubbo's class then looks at
     * that callback's own future, which is not complete, and finds none. A failure is left for the callback to report.
     */
    @Override
    public Result getAppResponse() {
        return reply.isDone() && !reply.isCompletedExceptionally() ? reply.join() : new AppResponse();
    }

    /** The dubbo protocol sends a failure as text, which Dubbo's class would start with a CompletionException. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public <U> CompletableFuture<U> thenApply(Function<Result, ? extends U> step) {
        CompletableFuture<U> applied = new CompletableFuture<>();
        super.thenApply(step).whenComplete((value, failure) -> {
            if (failure == null) {
                applied.complete(value);
            } else {
                applied.completeExceptionally(failure.getCause() == null ? failure : failure.getCause());
            }
        });
        return applied;
    }
}

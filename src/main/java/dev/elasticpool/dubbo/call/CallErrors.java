package dev.elasticpool.dubbo.call;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.dubbo.compat.Receipt;
import dev.elasticpool.dubbo.compat.Triple;
import dev.elasticpool.dubbo.report.OverloadLog;
import dev.elasticpool.dubbo.report.RejectionPolicy;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Pool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionHandler;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;

/** Answers the calls that one pool does not run. */
final class CallErrors {
    /** The attribute that carries an error through the first filters. Callers cannot set attributes. */
    private static final String VERDICT = "elastic.verdict";

    private final Pool pool;
    private final OverloadLog log;

    CallErrors(Pool pool, OverloadLog log) {
        this.pool = pool;
        this.log = log;
    }

    /** Throws the error that a call has been sent down its filters with, if there is one. */
    static void throwVerdict(Invocation call) {
        Object verdict = call.get(VERDICT);
        if (verdict != null) {
            throw (RpcException) verdict;
        }
    }

    /** Throws the error for a late call, or with {@code shed-reply=false} returns a result that never completes. */
    Result shed(RemoteCall call) {
        // A handler can pass these words on to its own caller, for whom they must stay true.
        String message = "Call shed: the provider is overloaded, and turned away a call to " + call.method.name
                + (call.callerName.isEmpty() ? "" : " from " + UserText.label(call.callerName)) + ". " + why(call)
                + " in pool " + pool.name() + ".";
        log.shed(message);
        try {
            return fail(call, message);
        } catch (RpcException error) {
            if (call.target.answersWhenShed) {
                throw error;
            }
            return new AsyncRpcResult(new CompletableFuture<>(), call.invocation);
        }
    }

    private String why(RemoteCall call) {
        long timeout = NANOSECONDS.toMillis(call.timeoutNanos);
        if (call.foundQueueTooSlow()) {
            return "It would have waited too much of its " + timeout + " ms timeout";
        }
        String waited = "It had waited " + NANOSECONDS.toMillis(pool.now() - call.arrivedAt) + " ms";
        return waited
                + (call.isCancelled() ? ", until its caller cancelled it," : " of its " + timeout + " ms timeout");
    }

    /** Throws the error for a call that found no room. */
    Result refuse(RemoteCall call) {
        String message = log.refused(pool.executor(), call.refusal());
        RejectedExecutionHandler handler = pool.rejectionHandler();
        if (handler instanceof RejectionPolicy) {
            ((RejectionPolicy) handler).announce(message);
        }
        return fail(call, message);
    }

    /** Throws the error for a call to a method with {@code max-running=0}. It is no overload, and is not logged. */
    Result switchedOff(RemoteCall call) {
        call.method.switchedOff.incrementAndGet();
        return fail(
                call,
                "Method switched off: the provider has max-running=0 for " + call.method.name + " in pool "
                        + pool.name() + ".");
    }

    /** The error for a call that was still waiting when the pool was stopped. */
    RpcException stopped(RemoteCall call) {
        return notRun(call, "Pool " + pool.name() + " refused a task: " + RefusalReason.SHUT_DOWN.explanation());
    }

    private static RpcException notRun(RemoteCall call, String message) {
        URL url = call.next.getUrl();
        String receipt = Triple.serves(url) ? Receipt.of(url.getPath(), call.invocation) : "";
        // Exactly this class: Triple serialises it, and a consumer that cannot read it drops the connection.
        // This code reaches gRPC clients as UNAVAILABLE, which they may retry. So would LIMIT_EXCEEDED_EXCEPTION, but a
        // consumer's actives filter takes that for its own refusal, and never gives the slot back.
        RpcException error = new RpcException(RpcException.NETWORK_EXCEPTION, message + receipt);
        error.setStackTrace(new StackTraceElement[0]);
        return error;
    }

    /** Fails a call behind Dubbo's tracing and metrics filters, so that they see it, and before the costly ones. */
    private static Result fail(RemoteCall call, String message) {
        RpcException error = notRun(call, message);
        if (!call.canBeEndedByFilter()) {
            throw error;
        }
        call.invocation.put(VERDICT, error);
        return call.next.invoke(call.invocation);
    }
}

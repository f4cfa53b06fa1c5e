package dev.elasticpool.dubbo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.dubbo.compat.TripleFailover;
import dev.elasticpool.internal.pool.CurrentTask;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Refusal;
import dev.elasticpool.internal.pool.Refused;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionHandler;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;

/** Internal. Answers the calls that one pool does not run, and logs them. */
public final class CallErrors {
    private static final Logger LOG = LoggerFactory.getLogger(CallErrors.class);

    /** The attribute that carries an error through the first filters. Callers cannot set attributes. */
    private static final String VERDICT = "elastic.verdict";

    private final Pool pool;
    private final RefusalLog refusals;
    private final EventReporter reporter;
    private volatile String lastMessage = "";

    CallErrors(Pool pool, RefusalLog refusals) {
        this.refusals = refusals;
        this.pool = pool;
        reporter = new EventReporter(pool.name(), count -> {
            String holders = refusals.noteOverload(count, 0);
            LOG.warn("Pool " + pool.name() + ": " + count + " calls shed since the last report. The latest: "
                    + lastMessage + " " + holders);
        });
        pool.onTermination(reporter::flush);
    }

    /** Throws the error that a call has been sent down its filters with, if there is one. */
    public static void throwVerdict(Invocation call) {
        Object verdict = call.get(VERDICT);
        if (verdict != null) {
            throw (RpcException) verdict;
        }
    }

    /** Throws the error for a late call, or with {@code shed-reply=false} returns a result that never completes. */
    Result shed(CurrentTask task, Invoker<?> filters, ServiceMethod method, Invocation call, long timeoutNanos) {
        task.markShed();
        method.share.totals.shed.increment();
        long waitedNanos = System.nanoTime() - task.submittedAt();
        String message = "Call shed: the provider is overloaded, and did not run " + method.share.name
                + ". It had waited " + NANOSECONDS.toMillis(waitedNanos) + " ms of its "
                + NANOSECONDS.toMillis(timeoutNanos) + " ms timeout in pool " + pool.name()
                + ". It is safe to retry on another provider.";
        lastMessage = message;
        reporter.count();
        try {
            return fail(filters, method, call, message);
        } catch (RpcException error) {
            if (method.answersWhenShed) {
                throw error;
            }
            return new AsyncRpcResult(new CompletableFuture<>(), call);
        }
    }

    /** Throws the error for a call that found no room. */
    Result refuse(CurrentTask task, Invoker<?> filters, ServiceMethod method, Invocation call, Refused refused) {
        task.markRefused();
        method.share.totals.refused.increment();
        String message = refusals.record(pool.executor(), refused);
        RejectedExecutionHandler handler = pool.rejectionHandler();
        if (handler instanceof RejectionPolicy) {
            ((RejectionPolicy) handler).announce(message);
        }
        return fail(filters, method, call, message);
    }

    /** The error for a call that was still waiting when the pool was stopped. */
    RpcException stopped(Invoker<?> filters, Invocation call) {
        return notRun(filters, call, "Pool " + pool.name() + " refused a task: " + Refusal.SHUT_DOWN.explanation());
    }

    private static RpcException notRun(Invoker<?> filters, Invocation call, String message) {
        URL url = filters.getUrl();
        String receipt = TripleFailover.isTriple(url) ? TripleFailover.receipt(url.getPath(), call) : "";
        // Exactly this class: Triple serialises it, and a consumer that cannot read it drops the connection.
        // This code reaches gRPC clients as UNAVAILABLE, which they may retry. So would LIMIT_EXCEEDED_EXCEPTION, but a
        // consumer's actives filter takes that for its own refusal, and never gives the slot back.
        RpcException error = new RpcException(RpcException.NETWORK_EXCEPTION, message + receipt);
        error.setStackTrace(new StackTraceElement[0]);
        return error;
    }

    /** Fails a call behind Dubbo's tracing and metrics filters, so that they see it, and before the costly ones. */
    private static Result fail(Invoker<?> filters, ServiceMethod method, Invocation call, String message) {
        RpcException error = notRun(filters, call, message);
        if (!method.service.hasShedFilter()) {
            throw error;
        }
        call.put(VERDICT, error);
        return filters.invoke(call);
    }
}

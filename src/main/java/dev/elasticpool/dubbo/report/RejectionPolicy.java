package dev.elasticpool.dubbo.report;

import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalHandler;
import dev.elasticpool.internal.engine.RefusalReason;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.event.ThreadPoolExhaustedListener;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;

/** Internal. Refuses a task as Dubbo's policy does, with its message and listeners, and is of its type for Dubbo's metrics. */
public final class RejectionPolicy extends AbortPolicyWithReport implements RefusalHandler {

    private final OverloadLog log;

    public RejectionPolicy(URL url, OverloadLog log) {
        super(log.pool.name(), url);
        this.log = log;
    }

    @Override
    public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
        RefusalHandler.super.rejectedExecution(task, pool);
    }

    @Override
    public void refuse(ThreadPoolExecutor pool, Refusal refusal) {
        if (refusal.reason == RefusalReason.SHUT_DOWN) {
            throw new RejectedExecutionException("Pool " + log.pool.name() + " in " + log.address + " refused a task: "
                    + refusal.reason.explanation());
        }
        String message = log.refused(pool, refusal);
        announce(message);
        throw new Exhausted(message);
    }

    /** Tells Dubbo's exhaustion listeners of a refusal. */
    public void announce(String message) {
        try {
            if (DubboRelease.HAS_EXHAUSTION_EVENTS) {
                dispatchThreadPoolExhaustedEvent(message);
            }
        } catch (Throwable failure) {
            listenerFailed(failure); // Dubbo 2.7 keeps its listeners where they cannot be guarded one by one.
        }
    }

    /** Called by the superclass's constructor, so it reads no field. */
    @Override
    public void addThreadPoolExhaustedEventListener(ThreadPoolExhaustedListener listener) {
        super.addThreadPoolExhaustedEventListener(GuardedListener.around(listener, this));
    }

    @Override
    public void removeThreadPoolExhaustedEventListener(ThreadPoolExhaustedListener listener) {
        super.removeThreadPoolExhaustedEventListener(GuardedListener.around(listener, this));
    }

    void listenerFailed(Throwable failure) {
        log.listenerFailed(failure);
    }

    /** Has no stack trace: it would always be the same, and costs the I/O thread more than the rest of a refusal. */
    private static final class Exhausted extends RejectedExecutionException {
        private static final long serialVersionUID = 1;

        Exhausted(String message) {
            super(message);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}

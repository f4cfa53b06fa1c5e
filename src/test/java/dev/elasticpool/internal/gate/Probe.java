package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Pool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** A remote call with no Dubbo around it. It goes through the gate as a real one does, and counts its outcomes. */
class Probe extends Ticket {
    enum End {
        RAN,
        SHED,
        REFUSED,
        STOPPED
    }

    /** Tasks of this type are the transport's. */
    interface Frame extends Runnable {}

    /** The transport's task that brings the call. */
    final class Request implements Frame {
        @Override
        public void run() {
            decode();
            CurrentTask task = CurrentTask.claim();
            act(task.gate().admit(Probe.this, task));
        }

        void handedBack() {
            end(End.STOPPED);
        }
    }

    static final Transport TRANSPORT =
            task -> task instanceof Frame ? Transport.Origin.MUST_DECODE : Transport.Origin.APPLICATION;

    final AtomicInteger outcomes = new AtomicInteger();
    volatile End outcome;
    volatile RefusalReason reason;
    volatile boolean cancelled;

    /** Whether its handler returns a future, which another thread completes. */
    boolean async;

    boolean keepsThread;

    private final Pool pool;
    private final Runnable handler;

    Probe(Pool pool, MethodShare method, String caller, Priority priority, Runnable handler) {
        super(method, caller, priority, pool.now());
        this.pool = pool;
        this.handler = handler;
    }

    Probe timeout(long nanos) {
        timeoutNanos = nanos;
        sheddable = true;
        return this;
    }

    Probe send() {
        try {
            pool.executeIfFromTransport(new Request());
        } catch (RejectedExecutionException refused) {
            end(End.REFUSED);
        }
        return this;
    }

    /** Called before the call is admitted. */
    void decode() {}

    /** Called once the thread has been given back, if the call is {@link #async}. */
    void pending() {
        pool.gate().complete(this);
    }

    @Override
    protected boolean prepareToWait() {
        bytes = 0;
        return !keepsThread;
    }

    @Override
    protected void abandon() {
        end(End.STOPPED);
    }

    @Override
    protected boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void run() {
        act(state());
    }

    private void act(State state) {
        switch (state) {
            case RUNNING -> runHandler();
            case SHED -> end(End.SHED);
            case REFUSED -> {
                reason = refusal().reason;
                end(End.REFUSED);
            }
            case WITHDRAWN -> end(End.STOPPED);
            case WAITING -> {}
            default -> throw new AssertionError("Run while " + state);
        }
    }

    private void runHandler() {
        end(End.RAN);
        handler.run();
        pool.gate().release(CurrentTask.ofThisThread(), async);
        if (async) {
            pending();
        }
    }

    private void end(End how) {
        outcome = how;
        outcomes.incrementAndGet();
    }
}

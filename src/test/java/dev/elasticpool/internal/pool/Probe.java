package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Priority;
import java.util.concurrent.atomic.AtomicInteger;

/** A remote call with no Dubbo around it. It goes through the gate as a real one does, and counts its outcomes. */
class Probe extends GatedCall {
    enum Outcome {
        RAN,
        SHED,
        REFUSED,
        STOPPED
    }

    /** The transport's task that brings the call. */
    final class Arrival implements Runnable {
        @Override
        public void run() {
            if (!pool.gate().isOn()) {
                runUngated();
            } else if (pool.gate().tryStart(Probe.this, CurrentTask.ofWorker(pool))) {
                runHandler();
            } else {
                CurrentTask.ofWorker(pool).markParked();
                pool.gate().park(Probe.this);
            }
        }

        void handedBack() {
            end(Outcome.STOPPED);
        }
    }

    final AtomicInteger outcomes = new AtomicInteger();
    volatile Outcome outcome;
    volatile boolean cancelled;

    /** Whether its handler returns a future, which another thread completes. */
    boolean async;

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
        if (pool.admit(new Arrival(), true) != null) {
            end(Outcome.REFUSED);
        }
        return this;
    }

    /** Called once the thread has been given back, if the call is {@link #async}. */
    void pending() {
        pool.gate().complete(this);
    }

    @Override
    protected boolean decided() {
        if (state() == State.WITHDRAWN) {
            abandon();
            return false;
        }
        return true;
    }

    @Override
    protected void abandon() {
        end(Outcome.STOPPED);
    }

    @Override
    protected boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void run() {
        State state = state();
        if (state == State.RUNNING) {
            runHandler();
        } else if (state == State.RETURNED) {
            runUngated();
        } else if (state == State.SHED) {
            CurrentTask.ofWorker(pool).markShed();
            end(Outcome.SHED);
        } else if (state == State.REFUSED) {
            CurrentTask.ofWorker(pool).markRefused();
            end(Outcome.REFUSED);
        } else {
            throw new AssertionError("Run while " + state);
        }
    }

    private void runHandler() {
        end(Outcome.RAN);
        handler.run();
        pool.gate().release(this, async);
        if (async) {
            pending();
        }
    }

    private void runUngated() {
        pool.gate().countUngated(1);
        end(Outcome.RAN);
        handler.run();
        pool.gate().countUngated(-1);
    }

    private void end(Outcome how) {
        outcome = how;
        outcomes.incrementAndGet();
    }
}

package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.Call;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Priority;
import org.jspecify.annotations.Nullable;

/** Internal. A call at the {@link Gate}. If it has to wait, a worker later runs it to act on its {@link #state}. */
public abstract class GatedCall extends Call implements Runnable {
    /** The pool's figures when it refused this call. */
    protected @Nullable Refused refusal;

    /** Its state as the gate took it in. Its parker's alone. */
    State arrivedAs = State.NEW;

    protected GatedCall(MethodShare method, String callerName, Priority priority, long arrivedAt) {
        super(method, callerName, priority, arrivedAt);
    }

    /** Binds a task to the context that Java agents keep on this thread. */
    protected static Runnable inThisContext(Runnable task) {
        return AgentDoor.wrap(task);
    }

    /** Told once of the outcome, on any thread, so it must be quick. Returns whether a worker is to run this. */
    protected abstract boolean decided();

    /** Called in place of {@link #run} when the pool has been stopped, and after one that threw. */
    protected abstract void abandon();

    /** Whether its caller is known to have gone, so that it may be dropped. It must be quick. */
    protected boolean isCancelled() {
        return false;
    }
}

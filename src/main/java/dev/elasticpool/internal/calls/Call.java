package dev.elasticpool.internal.calls;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Internal. One call, as the {@link Scheduler} sees it. */
public class Call {
    /** Internal. A call leaves NEW and WAITING once, and the state that it leaves them for is its outcome. */
    public enum State {
        NEW,
        WAITING,
        /** It holds one of the threads. */
        RUNNING,
        /** Its handler has returned a future, which is not complete. */
        PENDING,
        FINISHED,
        /** It could no longer be answered in time, or its caller has gone. */
        SHED,
        /** There was no room for it to wait. */
        REFUSED,
        /** Fair shares were switched off, so it goes back to the pool's own queue. */
        RETURNED,
        /** The pool was stopped, or the call was taken out of it. */
        WITHDRAWN
    }

    public final MethodShare method;
    public final Priority priority;
    public final long arrivedAt;

    /** The caller's timeout, or 0 if it sent none. Set before the call is offered. */
    public long timeoutNanos;

    /** Whether the call may be left unrun once it has been accepted, which needs a timeout. Set before the call is offered. */
    public boolean sheddable;

    /** About how much of the heap it holds while it waits. Set before the call is offered. */
    public long bytes;

    final String callerName;
    State state = State.NEW;
    long startedAt;
    int inFlightAtStart;
    long expiresAt;
    long sequence;

    @Nullable
    Call previous;

    @Nullable
    Call next;

    private @Nullable Lane lane;

    /** {@code callerName} is the calling application, or empty. */
    public Call(MethodShare method, String callerName, Priority priority, long arrivedAt) {
        this.method = method;
        this.callerName = callerName;
        this.priority = priority;
        this.arrivedAt = arrivedAt;
    }

    public final State state() {
        return state;
    }

    final Lane lane() {
        return Objects.requireNonNull(lane);
    }

    final void join(Lane chosen) {
        lane = chosen;
    }
}

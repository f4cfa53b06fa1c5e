package dev.elasticpool.internal.admission;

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
        /** The pool was stopped, or the call was taken out of it. */
        WITHDRAWN
    }

    /** The value of {@link #bytes} for a call that has not been weighed, and so cannot wait yet. */
    protected static final long NOT_WEIGHED = -1;

    public final MethodShare method;
    public final String callerName;
    public final Priority priority;
    public final long arrivedAt;

    // These four are set before the call is admitted.

    /** The caller's timeout, or 0 if it sent none. */
    public long timeoutNanos;

    /** Whether the call may be left unrun once it has been accepted, which needs a timeout. */
    public boolean sheddable;

    /** Whether it is more work for a stream that is open. That is never refused, and is not counted as a call. */
    public boolean continuation;

    /** About how much of the heap it holds while it waits. */
    public long bytes;

    /** The next in the list that {@link Scheduler#takeDecided} returns. */
    public @Nullable Call nextDecided;

    State state = State.NEW;
    long startedAt;
    int inFlightAtStart;
    long expiresAt;
    long sequence;

    /** Set while it waits. */
    Heap.@Nullable Entry<Call> byExpiry;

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

    /** Whether it is too late to start a call that has been admitted. */
    public final boolean hasExpired(long now) {
        return sheddable && now - expiresAt >= 0;
    }

    final Lane lane() {
        return Objects.requireNonNull(lane);
    }

    final void join(Lane chosen) {
        lane = chosen;
    }
}

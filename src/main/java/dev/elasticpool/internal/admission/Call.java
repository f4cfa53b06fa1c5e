package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.limit.Cohort;
import dev.elasticpool.internal.limit.Look;
import java.util.Comparator;
import java.util.List;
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

    /** No call counts as stuck sooner, so that a long pause of the JVM or a cold start makes no stall. */
    private static final long STUCK_NANOS = SECONDS.toNanos(5);

    public final MethodShare method;
    public final String callerName;
    public final Priority priority;
    public final long arrivedAt;

    // These five are set before the call is admitted.

    /** The caller's timeout, or 0 if it sent none. */
    public long timeoutNanos;

    /**
     * How long its caller is taken to wait, which bounds the queue that it may join. It is the timeout if there is one.
     * Zero if only a full queue may refuse it.
     */
    public long patienceNanos;

    /** Whether the call may be left unrun once it has been accepted, which needs a timeout. */
    public boolean sheddable;

    /** Whether it is more work for a stream that is open. That is never refused, and is not counted as a call. */
    public boolean continuation;

    /** About how much of the heap it holds while it waits. */
    public long bytes;

    /** The next in the list that {@link Scheduler#takeDecided} returns. */
    public @Nullable Call nextDecided;

    State state = State.NEW;

    /** What the {@link WaitRule} has said, if it was asked. */
    @Nullable
    Boolean mayWait;

    /** Set if it started while methods had limits, which then count it. */
    @Nullable
    Cohort cohort;

    long startedAt;
    long startNumber;

    /** How many of its method's calls were in flight as it started, itself included. */
    int startedAmong;

    /** How long it kept its thread. */
    long heldNanos;

    long expiresAt;
    long sequence;

    /** Set while it waits. */
    Heap.@Nullable Entry<Call> byExpiry;

    @Nullable
    Call previous;

    @Nullable
    Call next;

    private @Nullable Lane lane;
    private int parkedOn;
    private long parkedSince;

    /** How long it was seen in the line that its method is limited for, and until when. Whoever looks writes them. */
    private long inLineNanos;

    private long inLineUntil;

    /** {@code callerName} is the calling application, or empty. */
    public Call(MethodShare method, String callerName, Priority priority, long arrivedAt) {
        this.method = method;
        this.callerName = callerName;
        this.priority = priority;
        this.arrivedAt = arrivedAt;
        inLineUntil = arrivedAt;
    }

    public final State state() {
        return state;
    }

    /** Whether it is too late to start a call that has been admitted. */
    public final boolean hasExpired(long now) {
        return sheddable && now - expiresAt >= 0;
    }

    /** Whether it was turned away on arrival, for the wait that it could expect. */
    public final boolean foundQueueTooSlow() {
        return mayWait != null && !mayWait;
    }

    /** For a call that has got its slot. */
    public final long startedAt() {
        return startedAt;
    }

    /** Whether its caller had stopped waiting by then. */
    public final boolean isLate(long now) {
        return timeoutNanos > 0 && now - arrivedAt > timeoutNanos;
    }

    /** Whether a running call has outlasted its caller's wait. If that is a guess, or need not matter, it must also be unusual. */
    final boolean isOverdue(long now) {
        return patienceNanos > 0 && now - startedAt > Math.max(patienceNanos, usualNanos());
    }

    /** Whether its caller would not wait for a call that takes so long. */
    public final boolean hasOutlastedCaller(long ageNanos) {
        return callersWaitNanos() > 0 && ageNanos > callersWaitNanos();
    }

    /** The timeout that its caller sent, or is taken to have. Zero if there is neither. */
    final long callersWaitNanos() {
        return Math.max(timeoutNanos, patienceNanos);
    }

    /** For how long a running call has lasted beyond all that is expected of it, or a negative figure. It is a hint. */
    public final long stuckNanos(long now) {
        return now - startedAt - Math.max(Math.max(STUCK_NANOS, usualNanos()), callersWaitNanos());
    }

    /** What its method's past allows it. Nothing, if its caller is known to wait for an answer, and for how long. */
    private long usualNanos() {
        return sheddable ? 0 : Share.SILENT_RUNS * method.runTimes.mean;
    }

    /**
     * How long a call that ends now would have taken under its method's present limit. If it started among more calls
     * than that, it stood in a line that later calls will not meet, and they must not be shed for its wait.
     */
    final long runNanosUnderLimit(long now) {
        return Math.max(0, now - startedAt - (startedAmong > method.limit.limit() ? inLineNanos : 0));
    }

    /** Adds a running call to a look. Only whoever looks may call this. */
    public final void show(Look look, int place, long now) {
        parkedSince = place == parkedOn ? parkedSince : now;
        parkedOn = place;
        if (method.limit.isForLineAt(place)) {
            inLineNanos += Math.min(now - parkedSince, now - inLineUntil);
            inLineUntil = now;
        }
        if (isOverdue(now)) {
            look.addOverdue(method.limit);
        }
        if (place != Look.NOWHERE) {
            look.add(method.limit, place, now - parkedSince);
        }
    }

    /** Adds calls that compute to a look. They share the cores, and the oldest are taken to hold them. */
    public static void showComputing(List<Call> calls, int cores, Look look, long now) {
        int holders = Look.CALLS_A_CORE * cores;
        calls.sort(Comparator.comparingLong(call -> call.startedAt - now));
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).show(look, i < holders ? Look.NOWHERE : Look.CORES, now);
        }
        if (calls.size() > holders) {
            calls.forEach(call -> look.addComputing(call.method.limit));
        }
    }

    final Lane lane() {
        return Objects.requireNonNull(lane);
    }

    final void join(Lane chosen) {
        lane = chosen;
    }
}

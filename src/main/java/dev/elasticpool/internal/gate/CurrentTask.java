package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.engine.CarrierPause;
import dev.elasticpool.internal.stats.Outcome;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Internal. What one of a pool's threads is doing. Other threads read its method and its age as hints. */
public final class CurrentTask {
    /** Not Dubbo's InternalThreadLocal, which is swapped out around each call. */
    static final ThreadLocal<@Nullable CurrentTask> OF_THREAD = new ThreadLocal<>();

    private static final AtomicLongFieldUpdater<CurrentTask> STARTED_AT =
            AtomicLongFieldUpdater.newUpdater(CurrentTask.class, "startedAt");
    private static final long IDLE = Long.MIN_VALUE;

    /** How long a virtual worker may go on from task to task, or pass over those that wait, without giving way. */
    private static final long TURN_NANOS = MILLISECONDS.toNanos(1);

    public final Thread thread = Thread.currentThread();

    public final InterruptGuard interrupts = new InterruptGuard(thread);

    final boolean virtual;

    /** Null if the task began before the pool had one. */
    @Nullable
    Gate gate;

    /** Set while the task is the transport's. */
    @Nullable
    Arrival arrival;

    /** What holds a slot on this thread. */
    @Nullable
    Ticket slot;

    /** The call that has been given the slot that this thread gave back. The thread runs it next. */
    @Nullable
    Ticket next;

    /** How the pool's figures are to count the task. Null if its call waits, and another task will count for it. */
    @Nullable
    Outcome outcome;

    long submittedAt;
    boolean claimed;

    /** Set while it has let others have its carrier. It then waits for a core, whether it is parked or not. */
    volatile boolean givesWay;

    private long gaveWayAt = System.nanoTime();
    private long endedAt = gaveWayAt;
    private volatile long startedAt = IDLE;

    CurrentTask(boolean virtual) {
        this.virtual = virtual;
    }

    /**
     * Returns the task of a gated pool that the calling thread runs, once. A second call within one task gets null: the
     * wait belongs to the outermost call, not to those that its handler makes.
     */
    public static @Nullable CurrentTask claim() {
        CurrentTask task = OF_THREAD.get();
        if (task == null || task.claimed || task.gate == null) {
            return null;
        }
        task.claimed = true;
        return task;
    }

    /** For one of a pool's threads. */
    public static CurrentTask ofThisThread() {
        return Objects.requireNonNull(OF_THREAD.get());
    }

    /** For a task on a gated pool. */
    public Gate gate() {
        return Objects.requireNonNull(gate);
    }

    /** When the pool took the task, on its clock. */
    public long submittedAt() {
        return submittedAt;
    }

    void begin(long submittedAt, long now) {
        this.submittedAt = submittedAt;
        claimed = false;
        outcome = Outcome.SERVED;
        STARTED_AT.lazySet(this, now);
    }

    void end(long now) {
        endedAt = now;
        arrival = null;
        STARTED_AT.lazySet(this, IDLE);
    }

    /**
     * Comes before a handler. Nothing takes the carrier from a virtual thread that computes, so without this a few
     * workers would drain the queue in its order: no call would wait at the gate, and no sleeping handler would go on.
     */
    @SuppressWarnings("ThreadPriorityCheck") // On a virtual thread, a yield does go to the back of a queue.
    void giveWay() {
        if (!virtual) {
            return;
        }
        if (submittedAt - endedAt > 0) {
            gaveWayAt = submittedAt; // The worker had run out of tasks, so a new turn began with this one.
        }
        if (Math.max(startedAt - gaveWayAt, startedAt - submittedAt) > TURN_NANOS) {
            givesWay = true;
            Thread.yield();
            try {
                CarrierPause.observe();
            } catch (OutOfMemoryError ignored) {
                // A full heap must not lose the task.
            }
            givesWay = false;
            gaveWayAt = System.nanoTime();
        }
    }

    /** Negative between tasks. */
    public long ageAt(long now) {
        long start = startedAt;
        return start == IDLE ? -1 : Math.max(0, now - start);
    }

    /** The call that the thread is in, or a stream's messages. Null for any other task. */
    public @Nullable Call call() {
        Ticket call = slot;
        return call instanceof TaskTicket && !call.continuation ? null : call;
    }

    /** The service method that the thread is in. Empty if it is in none. */
    public String methodName() {
        Call call = call();
        return call == null ? "" : call.method.name;
    }

    /** Whether it works for a stream, which may take as long as it likes. */
    public boolean isInStream() {
        Ticket call = slot;
        return call != null && (call.continuation || call.stream != null);
    }

    /** Keeps a task that turned its call away before the gate from counting as served. */
    public void leaveUncounted() {
        outcome = null;
    }
}

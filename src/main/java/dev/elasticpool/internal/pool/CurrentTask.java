package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.MethodShare;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Internal. Lets code that runs on one of our workers see how long its task waited, and say how it is to be counted. */
public final class CurrentTask {
    /** Not Dubbo's InternalThreadLocal, which is swapped out around each call. */
    private static final ThreadLocal<@Nullable CurrentTask> OF_THREAD = new ThreadLocal<>();

    private static final AtomicLongFieldUpdater<CurrentTask> STARTED_AT =
            AtomicLongFieldUpdater.newUpdater(CurrentTask.class, "startedAt");
    private static final long IDLE = Long.MIN_VALUE;

    /** How long a virtual worker may go on from task to task, or pass over those that wait, without giving way. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Set once the task has turned out to be a call, and runs its handler. Other threads read it as a hint. */
    @Nullable
    MethodShare method;

    /** Set with {@link #method}, for a call that has no lane to show it. */
    @Nullable
    String ungatedCaller;

    /** Set while the task holds a slot at the gate as a plain task. */
    @Nullable
    GatedTask slot;

    @Nullable
    Refused refused;

    boolean served;
    boolean shed;

    private final Pool pool;
    private long submittedAt;
    private long gaveWayAt = System.nanoTime();
    private long endedAt = gaveWayAt;
    private boolean claimed;
    private volatile long startedAt = IDLE;

    private CurrentTask(Pool pool) {
        this.pool = pool;
    }

    /** Allocates on a thread's first call only. */
    static CurrentTask ofWorker(Pool pool) {
        CurrentTask task = OF_THREAD.get();
        if (task == null) {
            task = new CurrentTask(pool);
            OF_THREAD.set(task);
        }
        return task;
    }

    static @Nullable CurrentTask ofThisThread() {
        return OF_THREAD.get();
    }

    static CurrentTask begin(Pool pool, long submittedAt) {
        CurrentTask task = ofWorker(pool);
        task.submittedAt = submittedAt;
        task.claimed = false;
        task.served = true;
        task.shed = false;
        return task;
    }

    /**
     * Returns the calling worker's task, once. A second call within one task gets null, as does any other thread: the
     * wait belongs to the outermost call, not to those that its handler makes.
     */
    public static @Nullable CurrentTask claim() {
        CurrentTask task = OF_THREAD.get();
        if (task == null || task.claimed) {
            return null;
        }
        task.claimed = true;
        return task;
    }

    void started(long now) {
        STARTED_AT.lazySet(this, now);
    }

    void ended(long ranNanos) {
        endedAt = startedAt + ranNanos;
        STARTED_AT.lazySet(this, IDLE);
        MethodShare handled = method;
        method = null;
        ungatedCaller = null;
        if (handled != null) {
            handled.totals.served.increment();
            handled.totals.busyNanos.add(ranNanos);
        }
    }

    /**
     * Comes before a handler. Nothing takes the carrier from a virtual thread that computes, so without this a few
     * workers would drain the queue in its order: no call would wait at the gate, and no sleeping handler would go on.
     */
    @SuppressWarnings("ThreadPriorityCheck") // On a virtual thread, a yield does go to the back of a queue.
    public void giveWay() {
        if (!pool.spec().virtualThreads) {
            return;
        }
        if (submittedAt - endedAt > 0) {
            gaveWayAt = submittedAt; // The worker had run out of tasks, so a new turn began with this one.
        }
        if (Math.max(startedAt - gaveWayAt, startedAt - submittedAt) > TURN_NANOS) {
            Thread.yield();
            try {
                CarrierPause.observe();
            } catch (OutOfMemoryError ignored) {
                // A full heap must not lose the task.
            }
            gaveWayAt = pool.now();
        }
    }

    /** For any thread. Negative between tasks. */
    long ageAt(long now) {
        long start = startedAt;
        return start == IDLE ? -1 : Math.max(0, now - start);
    }

    /** Names the method whose handler the task now runs, and its caller unless the call has a slot at the gate. */
    public void handles(MethodShare handled, @Nullable String callerIfUngated) {
        method = handled;
        ungatedCaller = callerIfUngated;
    }

    public Pool pool() {
        return pool;
    }

    /** When {@code execute} took the task, by {@link System#nanoTime}. */
    public long submittedAt() {
        return submittedAt;
    }

    /** Set if the pool was full, and runs the task only so that its call can be told. */
    public @Nullable Refused refused() {
        return refused;
    }

    /** Counts the task's wait from the arrival of the call that it carries on with. */
    public void resumes(long arrivedAt) {
        submittedAt = arrivedAt;
    }

    /** Leaves the task out of the statistics: its call has been parked, and another task will count for it. */
    public void markParked() {
        served = false;
    }

    /** Counts the task as shed, not served. At once, so that whoever hears the error finds it counted. */
    public void markShed() {
        served = false;
        shed = true;
        pool.totals().shed.increment();
    }

    /** Counts the task as refused, not served. */
    public void markRefused() {
        served = false;
        pool.totals().refused.increment();
    }
}

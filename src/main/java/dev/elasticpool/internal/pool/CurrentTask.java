package dev.elasticpool.internal.pool;

import org.jspecify.annotations.Nullable;

/** Internal. Lets code that runs on one of our workers see how long its task waited. */
public final class CurrentTask {
    /** Not Dubbo's InternalThreadLocal, which is swapped out around each call. */
    private static final ThreadLocal<@Nullable CurrentTask> OF_THREAD = new ThreadLocal<>();

    private final Pool pool;
    private long submittedAt;
    private boolean claimed;
    private boolean shed;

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

    static CurrentTask begin(Pool pool, long submittedAt) {
        CurrentTask task = ofWorker(pool);
        task.submittedAt = submittedAt;
        task.claimed = false;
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

    public Pool pool() {
        return pool;
    }

    /** When {@code execute} took the task, by {@link System#nanoTime}. */
    public long submittedAt() {
        return submittedAt;
    }

    /** Counts the task as shed, not served. */
    public void markShed() {
        shed = true;
    }

    boolean isShed() {
        return shed;
    }
}

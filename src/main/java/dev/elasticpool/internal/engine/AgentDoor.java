package dev.elasticpool.internal.engine;

import java.util.Objects;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Lets Java agents wrap a task. Those that carry context between threads hook {@code
 * ThreadPoolExecutor.execute}. A pool that is shut down takes no lock there and starts no thread, and hands each task,
 * wrapped, to its handler.
 */
public final class AgentDoor {
    private static final ThreadLocal<@Nullable Runnable> WRAPPED = new ThreadLocal<>();
    private static final ThreadPoolExecutor DOOR = new ThreadPoolExecutor(
            0, 1, 0, TimeUnit.NANOSECONDS, new SynchronousQueue<>(), (task, self) -> WRAPPED.set(task));

    static {
        DOOR.shutdown();
    }

    private AgentDoor() {}

    /** Returns the task as it would be queued now: it runs in this thread's context, and leaves none behind. */
    public static Runnable wrap(Runnable task) {
        DOOR.execute(task);
        Runnable wrapped = WRAPPED.get();
        WRAPPED.set(null);
        return Objects.requireNonNull(wrapped);
    }
}

package dev.elasticpool.internal.pool;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets Java agents wrap a task. Those that carry context between threads hook {@code ThreadPoolExecutor.execute}. A
 * pool that is shut down takes no lock there and starts no thread, and hands each task, wrapped, to its handler.
 */
final class AgentDoor {
    private static final ThreadLocal<@Nullable Runnable> WRAPPED = new ThreadLocal<>();
    private static final Executor TO_THIS_THREAD = leadingTo(WRAPPED::set);

    private AgentDoor() {}

    static Executor leadingTo(Consumer<Runnable> target) {
        ThreadPoolExecutor door = new ThreadPoolExecutor(
                0, 1, 0, TimeUnit.NANOSECONDS, new SynchronousQueue<>(), (task, self) -> target.accept(task));
        door.shutdown();
        return door;
    }

    /** Returns the task as it would be queued now: it runs in this thread's context, and leaves none behind. */
    static Runnable wrap(Runnable task) {
        TO_THIS_THREAD.execute(task);
        Runnable wrapped = WRAPPED.get();
        WRAPPED.set(null);
        return Objects.requireNonNull(wrapped);
    }
}

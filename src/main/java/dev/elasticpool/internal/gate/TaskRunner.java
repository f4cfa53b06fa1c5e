package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Tally;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Internal. Runs each of a pool's tasks on its thread, through the gate if there is one, and records it. */
public final class TaskRunner {
    /** A finished task counts as served or shed. */
    public final Tally tally;

    private final Set<CurrentTask> threads = ConcurrentHashMap.newKeySet();
    private final Platform platform;
    private final BiConsumer<String, Throwable> logFailure;
    private volatile @Nullable Gate gate;

    /** {@code logFailure} must not throw. */
    public TaskRunner(Platform platform, BiConsumer<String, Throwable> logFailure) {
        this.platform = platform;
        this.logFailure = logFailure;
        tally = Tally.ofPool(platform.nanoTime());
    }

    /** Null until a provider uses the pool. */
    public @Nullable Gate gate() {
        return gate;
    }

    public void runThrough(Gate opened) {
        gate = opened;
    }

    /** Called on each new thread before its first task. Running a task then allocates nothing. */
    public void workerStarted(boolean virtual) {
        CurrentTask current = new CurrentTask(virtual);
        CurrentTask.OF_THREAD.set(current);
        threads.add(current);
    }

    public void workerEnded() {
        CurrentTask current = CurrentTask.OF_THREAD.get();
        if (current != null) {
            threads.remove(current);
        }
    }

    /** What each thread is doing, idle ones included. */
    public Collection<CurrentTask> threads() {
        return threads;
    }

    /** Runs a task, and then each call that takes over its slot. */
    public void run(Runnable task, long submittedAt) {
        CurrentTask current = CurrentTask.ofThisThread();
        runOne(current, task, submittedAt);
        for (Ticket next = current.next; next != null; next = current.next) {
            current.next = null;
            Thread.interrupted(); // One from a stop is not lost: the gate then runs nothing more.
            runOne(current, next, next.arrivedAt);
        }
    }

    private void runOne(CurrentTask current, Runnable task, long submittedAt) {
        long start = platform.nanoTime();
        current.begin(submittedAt, start);
        Gate through = gate;
        current.gate = through;
        try {
            if (through == null) {
                current.giveWay();
                task.run();
            } else {
                through.run(task, current);
            }
        } catch (Throwable failure) {
            logFailure.accept("ran a task that failed", failure);
        }
        long end = platform.nanoTime();
        current.end(end);
        if (current.outcome == Outcome.SERVED || current.outcome == Outcome.SHED) {
            tally.waited(start - current.submittedAt, end);
        }
        if (current.outcome == Outcome.SERVED) {
            tally.ran(end - start, end);
            tally.count(Outcome.SERVED, end);
        }
    }
}

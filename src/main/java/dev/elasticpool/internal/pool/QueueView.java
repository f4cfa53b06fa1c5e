package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.engine.TaskWalk;
import dev.elasticpool.internal.gate.Gate;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pool's waiting tasks as a {@link BlockingQueue}. Adding submits to the pool, and taking withdraws from it, so the
 * counts stay right. No method shows or yields a task for which a worker is on its way.
 *
 * <p>Calls that wait at the {@link Gate} count in its size, and cannot be seen or taken.
 *
 * <p>Once the pool is shut down, this becomes a direct hand-off. Tools such as DynamicTp build a JDK pool on this queue
 * and shut ours down; a hand-off makes that pool start threads up to its maximum, where a real queue would leave it
 * with its core threads, often none.
 */
final class QueueView extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    /** The blocking methods look again at these intervals, so that the engine pays nothing to signal them. */
    private static final long ROOM_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long TASK_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    final Pool pool;

    private final Engine engine;
    private final SynchronousQueue<Runnable> handOff = new SynchronousQueue<>();

    QueueView(Pool pool) {
        this.pool = pool;
        this.engine = pool.engine;
    }

    private boolean isShutDown() {
        return Counts.isShutDown(engine.counts());
    }

    @Override
    public boolean offer(Runnable task) {
        return pool.admit(Objects.requireNonNull(task)) == null || handOff.offer(task);
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        long start = System.nanoTime();
        while (!offer(task)) {
            long left = Math.max(0, unit.toNanos(timeout)) - (System.nanoTime() - start);
            if (left <= 0 || isShutDown()) {
                return false;
            }
            TimeUnit.NANOSECONDS.sleep(Math.min(left, ROOM_POLL_NANOS));
        }
        return true;
    }

    @Override
    public void put(Runnable task) throws InterruptedException {
        if (!offer(task, Long.MAX_VALUE, TimeUnit.NANOSECONDS)) {
            throw new RejectedExecutionException("Task refused: " + RefusalReason.SHUT_DOWN.explanation());
        }
    }

    @Override
    public @Nullable Runnable poll() {
        pool.discards.queuePolled();
        for (TaskWalk tasks = iterator(); tasks.hasNext(); ) {
            Runnable task = tasks.next();
            if (tasks.withdraw()) {
                return task;
            }
        }
        return null;
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        long start = System.nanoTime();
        Runnable task = poll();
        while (task == null) {
            long left = Math.max(0, unit.toNanos(timeout)) - (System.nanoTime() - start);
            if (left <= 0) {
                return null;
            }
            task = handOff.poll(isShutDown() ? left : Math.min(left, TASK_POLL_NANOS), TimeUnit.NANOSECONDS);
            if (task == null) {
                task = poll();
            }
        }
        return task;
    }

    @Override
    public Runnable take() throws InterruptedException {
        return Objects.requireNonNull(poll(Long.MAX_VALUE, TimeUnit.NANOSECONDS));
    }

    @Override
    public @Nullable Runnable peek() {
        Iterator<Runnable> tasks = iterator();
        return tasks.hasNext() ? tasks.next() : null;
    }

    @Override
    public int size() {
        return pool.load().waiting;
    }

    @Override
    public int remainingCapacity() {
        PoolSpec spec = engine.spec();
        int room = Math.max(
                0, pool.gate() != null ? spec.queues - size() : spec.capacity() - Counts.load(engine.counts()));
        return spec.queues < 0 ? Integer.MAX_VALUE : Math.min(spec.queues, room);
    }

    @Override
    public boolean remove(@Nullable Object task) {
        return task != null && withdrawMatching(task::equals, 1);
    }

    @Override
    public boolean removeIf(Predicate<? super Runnable> filter) {
        return withdrawMatching(filter, Integer.MAX_VALUE);
    }

    private boolean withdrawMatching(Predicate<? super Runnable> filter, int most) {
        int withdrawn = 0;
        for (TaskWalk tasks = iterator(); withdrawn < most && tasks.hasNext(); ) {
            if (filter.test(tasks.next()) && tasks.withdraw()) {
                withdrawn++;
            }
        }
        return withdrawn > 0;
    }

    @Override
    public int drainTo(Collection<? super Runnable> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super Runnable> target, int most) {
        if (Objects.requireNonNull(target) == this) {
            throw new IllegalArgumentException("A queue cannot be drained into itself");
        }
        int drained = 0;
        while (drained < most) {
            Runnable task = poll();
            if (task == null) {
                break;
            }
            target.add(task);
            drained++;
        }
        return drained;
    }

    /** Weakly consistent, as the iterators of the JDK's concurrent queues are. */
    @Override
    public TaskWalk iterator() {
        Gate gate = pool.gate();
        return gate == null ? engine.waitingTasks() : gate.waitingTasks();
    }

    /** The default one promises an exact size, and its streams throw when the queue moves. */
    @Override
    public Spliterator<Runnable> spliterator() {
        return Spliterators.spliterator(this, Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.CONCURRENT);
    }
}

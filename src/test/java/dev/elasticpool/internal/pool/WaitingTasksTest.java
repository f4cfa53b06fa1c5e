package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor.DiscardOldestPolicy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The queue shows only tasks that wait, at a cost that does not grow with it, and discarding from it always ends. */
class WaitingTasksTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final List<String> ran = new CopyOnWriteArrayList<>();

    private FutureTask<?> task(String name) {
        return new FutureTask<>(() -> ran.add(name));
    }

    @Test
    void everyMethodLeavesOutTheTaskThatHasAWorker() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 3);
        rig.warm(pool, 2);
        rig.occupy(pool, 1);
        rig.stage.settle();
        Gate woken = rig.trapWorker(Point.RESUME);
        FutureTask<?> first = task("first");
        pool.execute(first);
        woken.awaitArrivals(1);
        BlockingQueue<Runnable> queue = pool.getQueue();
        assertThat(queue.peek()).isNull();
        assertThat(queue.poll()).isNull();

        List<Runnable> waiting = List.of(task("a"), task("b"), task("c"));
        waiting.forEach(pool::execute);
        assertThat(queue.size()).isEqualTo(3);
        assertThat(queue.stream().toList()).isEqualTo(waiting);
        assertThat(queue.peek()).isSameAs(waiting.get(0));
        assertThat(pool.remove(first)).isFalse();
        assertThat(queue.poll()).isSameAs(waiting.get(0));
        List<Runnable> drained = new ArrayList<>();
        queue.drainTo(drained);
        assertThat(drained).isEqualTo(waiting.subList(1, 3));
        rig.open(woken);
        assertThat(ran).containsExactly("first");
    }

    @Test
    void anIteratorCarriesOnWhenTheWorkersOvertakeIt() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 9);
        Gate running = rig.occupy(pool, 1);
        Runnable last = task("last");
        List.of(task("a"), task("b"), rig.stage.gate(), last).forEach(pool::execute);
        Iterator<Runnable> tasks = pool.getQueue().iterator();
        tasks.next();
        rig.open(running);
        assertThat(tasks).toIterable().containsExactly(last);
    }

    @Test
    void discardOldestSparesTheTaskThatHasAWorker() {
        ElasticExecutor pool = discarding(1, 1);
        rig.warm(pool, 1);
        Gate woken = rig.trapWorker(Point.RESUME);
        List.of(task("a"), task("b"), task("c")).forEach(pool::execute);
        rig.open(woken);
        assertThat(ran).containsExactly("a", "c");
    }

    @Test
    void discardOldestDropsTheNewTaskIfNoneWaits() {
        ElasticExecutor pool = discarding(1, 0);
        Gate running = rig.occupy(pool, 1);
        pool.execute(task("new"));
        rig.open(running);
        assertThat(ran).isEmpty();
        assertThat(pool.getStatistics().refused()).isOne();
    }

    @Test
    void discardOldestEndsWithNoThread() {
        ElasticExecutor pool = discarding(1, 5);
        pool.setThreadFactory(worker -> null);
        pool.execute(NOTHING);
        assertThat(pool.getStatistics().refused()).isOne();
    }

    @Test
    void discardOldestEndsFarAboveALoweredCapacity() {
        ElasticExecutor pool = discarding(1, 50_000);
        rig.occupy(pool, 1);
        Rig.submitMany(pool, 50_000, NOTHING);
        Pool.behind(pool).change(draft -> draft.queues = 1);
        pool.execute(NOTHING);
        assertThat(pool.getQueue().size()).isEqualTo(50_000 - 16);
    }

    @Test
    void aHandlerThatWrapsDiscardOldestEndsInARefusal() {
        ElasticExecutor pool = discarding(1, 0);
        pool.setRejectedExecutionHandler((task, self) -> new DiscardOldestPolicy().rejectedExecution(task, self));
        rig.occupy(pool, 1);
        Rig.assertRefused(pool, RefusalReason.FULL);
    }

    private ElasticExecutor discarding(int threads, int queues) {
        return rig.staged(rig.builder(PoolKind.EAGER)
                .threads(threads)
                .queues(queues)
                .rejectionHandler(new DiscardOldestPolicy()));
    }

    @Test
    void theOldestOfAMillionIsReachedWithoutACopy() {
        ElasticExecutor pool = rig.real(PoolKind.EAGER, 1, 2_000_000);
        rig.occupy(pool, 1);
        Rig.submitMany(pool, 1_000_000, NOTHING);
        AtomicInteger comparisons = new AtomicInteger();
        Object any = new Object() {
            @Override
            public boolean equals(Object other) {
                return comparisons.incrementAndGet() > 0;
            }

            @Override
            public int hashCode() {
                return 0;
            }
        };
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        pool.remove(NOTHING); // Loads the classes.
        long before = threads.getCurrentThreadAllocatedBytes();
        boolean removed = pool.getQueue().remove(any);
        Iterator<Runnable> tasks = pool.getQueue().iterator();
        tasks.next();
        tasks.remove();
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(removed).isTrue();
        assertThat(comparisons).hasValue(1);
        assertThat(allocated).isLessThan(100_000);
        assertThat(pool.getQueue().size()).isEqualTo(1_000_000 - 3);
    }
}

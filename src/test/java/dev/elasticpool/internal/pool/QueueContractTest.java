package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code getQueue()}, {@code remove} and {@code purge}, on a pool whose one worker is busy. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class QueueContractTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private final Runnable first = () -> ran.add("first");
    private final Runnable second = () -> ran.add("second");
    private final Runnable third = () -> ran.add("third");
    private ElasticExecutor pool;
    private BlockingQueue<Runnable> queue;
    private Gate busy;

    @BeforeEach
    void fillThePool() {
        pool = rig.staged(kind, 1, 3);
        queue = pool.getQueue();
        busy = rig.occupy(pool, 1);
        List.of(first, second, third).forEach(pool::execute);
    }

    private void assertOnlyTheseRun(String... names) {
        assertThat(pool.getSubmittedTaskCount()).isEqualTo(1 + names.length);
        assertThat(queue.size()).isEqualTo(names.length);
        assertThat(queue.remainingCapacity()).isEqualTo(3 - names.length);
        rig.open(busy);
        assertThat(ran).containsExactly(names);
        assertThat(pool.getSubmittedTaskCount()).isZero();
        assertThat(queue.isEmpty()).isTrue();
    }

    @Test
    void readingChangesNothing() {
        assertThat(queue.toArray()).containsExactly(first, second, third);
        assertThat(queue.stream().toList()).containsExactly(first, second, third);
        assertThat(queue.peek()).isSameAs(first);
        assertThat(queue.contains(second)).isTrue();
        assertThat(queue.contains(busy)).isFalse();
        assertOnlyTheseRun("first", "second", "third");
    }

    @Test
    void takingWithdrawsTheOldest() throws Exception {
        assertThat(queue.poll()).isSameAs(first);
        assertThat(queue.take()).isSameAs(second);
        assertThat(queue.poll(1, MILLISECONDS)).isSameAs(third);
        assertThat(queue.poll(1, MILLISECONDS)).isNull();
        assertThat(queue.peek()).isNull();
        assertOnlyTheseRun();
    }

    @Test
    void removeWithdrawsOnlyAWaitingTask() {
        assertThat(pool.remove(second)).isTrue();
        assertThat(pool.remove(second)).isFalse();
        assertThat(pool.remove(busy)).isFalse();
        assertOnlyTheseRun("first", "third");
    }

    @Test
    void purgeWithdrawsOnlyCancelledFutures() {
        queue.removeAll(List.of(first, third));
        pool.submit(first).cancel(false);
        pool.submit(third);
        pool.purge();
        assertOnlyTheseRun("second", "third");
    }

    @Test
    void drainToMovesTasksInOrder() {
        List<Runnable> drained = new ArrayList<>();
        assertThat(queue.drainTo(drained, 0)).isZero();
        assertThat(queue.drainTo(drained, 2)).isEqualTo(2);
        assertThat(queue.drainTo(drained)).isOne();
        assertThat(drained).containsExactly(first, second, third);
        assertThatIllegalArgumentException().isThrownBy(() -> queue.drainTo(queue));
        assertOnlyTheseRun();
    }

    @Test
    void theIteratorRemoves() {
        Iterator<Runnable> tasks = queue.iterator();
        assertThatIllegalStateException().isThrownBy(tasks::remove);
        tasks.next();
        tasks.remove();
        assertThatIllegalStateException().isThrownBy(tasks::remove);
        assertOnlyTheseRun("second", "third");
    }

    @Test
    void addingSubmitsWhileThereIsRoom() throws Exception {
        assertThat(queue.offer(first)).isFalse();
        assertThat(queue.offer(first, 1, MILLISECONDS)).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> queue.add(first));
        assertThatNullPointerException().isThrownBy(() -> queue.offer(null));
        queue.clear();
        assertThat(queue.offer(third)).isTrue();
        queue.put(first);
        assertOnlyTheseRun("third", "first");
    }

    @Test
    void putWaitsForRoom() throws Exception {
        Future<?> put = blockedIn(() -> {
            queue.put(first);
            return null;
        });
        queue.poll();
        Rig.resultOf(put);
        assertOnlyTheseRun("second", "third", "first");
    }

    @Test
    void aWaitingPutIsRefusedAtShutdown() {
        Future<?> put = blockedIn(() -> {
            queue.put(first);
            return null;
        });
        pool.shutdown();
        assertThatThrownBy(() -> Rig.resultOf(put)).hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void takeWaitsForATask() throws Exception {
        queue.clear();
        Future<Runnable> take = blockedIn(queue::take);
        pool.execute(second);
        assertThat(Rig.resultOf(take)).isSameAs(second);
        assertOnlyTheseRun();
    }

    @Test
    void theJdksDiscardOldestPolicyWorks() {
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());
        pool.execute(first);
        assertOnlyTheseRun("second", "third", "first");
    }

    private <T> Future<T> blockedIn(Callable<T> call) {
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        Future<T> result = rig.inBackground(() -> {
            caller.complete(Thread.currentThread());
            return call.call();
        });
        eventually(() -> assertThat(caller.join().getState()).isIn(Thread.State.TIMED_WAITING, Thread.State.WAITING));
        return result;
    }
}

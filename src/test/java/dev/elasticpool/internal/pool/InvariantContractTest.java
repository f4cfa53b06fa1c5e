package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.assertTerminates;
import static dev.elasticpool.internal.pool.Rig.eventually;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.Builders;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What always holds, in all three pools. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class InvariantContractTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    @ParameterizedTest
    @CsvSource({"1,0", "1,3", "4,0", "4,7"})
    void holdsExactlyThreadsPlusQueues(int threads, int queues) {
        ElasticExecutor pool = rig.staged(kind, threads, queues);
        for (int round = 1; round <= 2; round++) {
            Gate gate = stage.gate();
            submitMany(pool, threads + queues, gate);
            assertRefused(pool, RefusalReason.FULL);
            stage.settle();
            assertThat(gate.arrivals()).isEqualTo(threads);
            assertThat(pool.getSubmittedTaskCount()).isEqualTo(threads + queues);

            rig.open(gate);
            assertThat(gate.arrivals()).isEqualTo(threads + queues);
            assertThat(pool.getSubmittedTaskCount()).isZero();
            assertThat(pool.getStatistics().refused()).isEqualTo(round);
        }
    }

    @Test
    void aFinishedTaskFreesExactlyOneSlot() {
        ElasticExecutor pool = rig.staged(kind, 2, 1);
        Gate first = rig.occupy(pool, 1);
        submitMany(pool, 2, stage.gate());
        assertRefused(pool, RefusalReason.FULL);
        rig.open(first);
        pool.execute(NOTHING);
        assertRefused(pool, RefusalReason.FULL);
    }

    @Test
    void aNegativeQueueHasNoFixedBound() {
        ElasticExecutor pool = rig.real(kind, 1, -1);
        rig.occupy(pool, 1);
        submitMany(pool, 20_000, NOTHING);
        assertThat(pool.getQueue().size()).isEqualTo(20_000);
        assertThat(pool.getQueue().remainingCapacity()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void nothingWaitsWhileAThreadCouldBeStarted() {
        ElasticExecutor pool = rig.staged(kind, 6, 100);
        Gate gate = stage.gate();
        for (int load = 1; load <= 9; load++) {
            pool.execute(gate);
            assertThat(pool.getPoolSize()).isEqualTo(Math.min(load, 6));
            stage.settle();
            assertThat(gate.arrivals()).isEqualTo(Math.min(load, 6));
        }
    }

    @Test
    void tasksStartInTheOrderOfSubmission() {
        ElasticExecutor pool = rig.staged(kind, 1, 20);
        Gate gate = rig.occupy(pool, 1);
        List<Integer> order = new CopyOnWriteArrayList<>();
        IntStream.range(0, 20).forEach(index -> pool.execute(() -> order.add(index)));
        rig.open(gate);
        assertThat(order).hasSize(20).isSorted();
    }

    @Test
    void eachSubmissionIsRunRefusedRemovedOrHandedBackExactlyOnce() throws Exception {
        int each = 2_000;
        ElasticExecutor pool = rig.real(kind, 3, 16);
        AtomicIntegerArray outcomes = new AtomicIntegerArray(3 * each);
        Queue<Runnable> handedBack = new ConcurrentLinkedQueue<>();
        List<Future<?>> callers = new ArrayList<>();
        for (int first = 0; first < outcomes.length(); first += each) {
            IntStream ids = IntStream.range(first, first + each);
            callers.add(rig.inBackground(Executors.callable(() -> ids.forEach(id -> {
                Runnable task = () -> outcomes.incrementAndGet(id);
                if (!Rig.accepts(pool, task) || (id % 5 == 0 && pool.remove(task))) {
                    outcomes.incrementAndGet(id);
                }
                if (id == each - 100) {
                    handedBack.addAll(pool.shutdownNow());
                }
            }))));
        }
        for (Future<?> caller : callers) {
            Rig.resultOf(caller);
        }
        assertTerminates(pool);
        handedBack.forEach(Runnable::run);
        assertThat(IntStream.range(0, outcomes.length()).map(outcomes::get).distinct())
                .containsExactly(1);
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    @Test
    void idleWorkersExpireAtTheKeepAliveAndNotBelowTheFloor() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(6).coreThreads(2));
        rig.warm(pool, 6);
        stage.advance(Rig.ALIVE.minusNanos(1));
        assertThat(pool.getPoolSize()).isEqualTo(6);
        stage.advance(Duration.ofNanos(1));
        assertThat(pool.getPoolSize()).isEqualTo(2);
        stage.advance(Duration.ofDays(1));
        assertThat(rig.workers).filteredOn(Thread::isAlive).hasSize(2);
    }

    @Test
    void aTimeOutLeavesTheWorkersThatTheLoadNeeds() {
        ElasticExecutor pool = rig.staged(kind, 6, 0);
        rig.warm(pool, 6);
        rig.occupy(pool, 4);
        stage.advance(Rig.ALIVE);
        assertThat(pool.getPoolSize()).isEqualTo(4);
    }

    @Test
    void anIdlePoolAtItsFloorSetsNoTimer() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(4).coreThreads(2));
        rig.warm(pool, 4);
        for (int i = 0; i < 3; i++) {
            stage.advance(Rig.ALIVE);
        }
        int parks = stage.parks();
        assertThat(stage.timers()).isZero();
        stage.advance(Duration.ofDays(1));
        assertThat(stage.parks()).isEqualTo(parks);
    }

    @Test
    void anInterruptedIdleWorkerParksAgainAndKeepsTheInterruptFromItsNextTask() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        rig.warm(pool, 1);
        Gate resumed = rig.trapWorker(Point.RESUME);
        rig.workers.get(0).interrupt();
        resumed.awaitArrivals(1);
        rig.open(resumed);
        Gate next = rig.occupy(pool, 1);
        rig.open(next);
        assertThat(next.interrupts()).isZero();
        assertThat(rig.workers).hasSize(1);
    }

    @Test
    void cancellingARunningTaskDoesNotInterruptTheNext() {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        Gate first = stage.gate();
        Gate next = stage.gate();
        Future<?> running = pool.submit(first);
        pool.execute(next);
        first.awaitArrivals(1);
        running.cancel(true);
        rig.open(first);
        rig.open(next);
        assertThat(first.interrupts()).isOne();
        assertThat(next.arrivals()).isOne();
        assertThat(next.interrupts()).isZero();
    }

    @Test
    void aBlockedFactoryLoggerOrHandlerHoldsUpNobodyElse() throws Exception {
        Gate userCode = stage.gate();
        AtomicBoolean first = new AtomicBoolean(true);
        ElasticExecutor pool = rig.staged(rig.builder(kind)
                .threads(3)
                .failureLogger((message, cause) -> userCode.run())
                .rejectionHandler((task, refuser) -> userCode.run())
                .threadFactory(worker -> {
                    if (first.getAndSet(false)) {
                        userCode.run();
                    }
                    return rig.newWorker(worker);
                }));
        rig.submitInBackground(pool, () -> {
            throw new IllegalStateException("for the logger");
        });
        userCode.awaitArrivals(1);
        submitMany(pool, 2, stage.gate());
        userCode.awaitArrivals(2);
        rig.submitInBackground(pool, NOTHING);
        userCode.awaitArrivals(3);

        Future<Integer> others = rig.inBackground(() -> {
            pool.setMaximumPoolSize(4);
            pool.execute(stage.gate());
            pool.shutdown();
            return pool.getStatistics().running();
        });
        assertThat(Rig.resultOf(others)).isEqualTo(4);
    }

    @Test
    void finishedRemovedAndRefusedTasksAreNotRetained() {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        List<WeakReference<Runnable>> tasks = new ArrayList<>();
        Supplier<Runnable> watched = () -> {
            Runnable task = new FutureTask<>(NOTHING, null);
            tasks.add(new WeakReference<>(task));
            return task;
        };
        Gate gate = rig.occupy(pool, 1);
        pool.execute(watched.get());
        assertThat(Rig.accepts(pool, watched.get())).isFalse();
        pool.getQueue().clear();
        pool.execute(watched.get());
        rig.open(gate);
        eventually(() -> {
            System.gc();
            assertThat(tasks).allMatch(task -> task.get() == null);
        });
        assertThat(pool.getPoolSize()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ownThreadsAreNamedDaemonsAndEndWithThePool(boolean now) throws Exception {
        ElasticExecutor pool = rig.own(
                Builders.of(kind).name(rig.name).threads(2).coreThreads(1).build());
        Gate gate = rig.occupy(pool, 2);
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(rig.name + "-"))
                .toList();
        assertThat(threads)
                .allMatch(Thread::isDaemon)
                .extracting(thread -> thread.getName().substring(rig.name.length()))
                .containsExactlyInAnyOrder("-thread-1", "-thread-2", "-keeper");
        gate.open();
        if (now) {
            pool.shutdownNow();
        } else {
            pool.shutdown();
        }
        assertTerminates(pool);
        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
    }
}

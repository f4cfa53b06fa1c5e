package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.assertTerminates;
import static dev.elasticpool.internal.pool.Rig.eventually;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Races in admitting, withdrawing and shutting down, and tasks and factories that misbehave. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class AdmissionRaceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable task = runs::incrementAndGet;

    /** The ways in which a pool fails to get a thread. */
    enum Fault implements ThreadFactory {
        RETURNS_NULL,
        FACTORY_THROWS,
        START_THROWS;

        @Override
        public Thread newThread(Runnable worker) {
            return switch (this) {
                case RETURNS_NULL -> null;
                case FACTORY_THROWS -> throw new IllegalStateException("no thread");
                case START_THROWS ->
                    new Thread(worker) {
                        @Override
                        public void start() {
                            throw new OutOfMemoryError("unable to create native thread");
                        }
                    };
            };
        }
    }

    /** The ways to take a cancelled task out of a pool. */
    enum Withdrawal {
        REMOVE,
        PURGE,
        DRAIN;

        void apply(ElasticExecutor pool, Runnable queued) {
            switch (this) {
                case REMOVE -> pool.remove(queued);
                case PURGE -> pool.purge();
                case DRAIN -> pool.getQueue().drainTo(new ArrayList<>());
            }
        }
    }

    @Test
    void theLastSlotBelongsToTheSubmitterThatWasAdmittedFirst() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        Gate running = rig.occupy(pool, 1);
        Gate admitted = rig.trapCaller(Point.CLOCK);
        Future<Boolean> accepted = rig.submitInBackground(pool, task);
        admitted.awaitArrivals(1);
        assertRefused(pool, RefusalReason.FULL);
        admitted.open();
        assertThat(Rig.resultOf(accepted)).isTrue();
        rig.open(running);
        assertThat(runs).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskAdmittedBeforeShutdownAndQueuedAfterItRuns(boolean warm) throws Exception {
        ElasticExecutor pool = rig.staged(kind, 3, 0);
        if (warm) {
            rig.warm(pool, 3);
        }
        Gate admitted = rig.trapCaller(Point.CLOCK);
        Future<Boolean> accepted = rig.submitInBackground(pool, task);
        admitted.awaitArrivals(1);
        pool.shutdown();
        stage.settle();
        assertThat(pool.isTerminated()).isFalse();
        rig.open(admitted);
        assertThat(Rig.resultOf(accepted)).isTrue();
        assertThat(runs).hasValue(1);
        assertThat(pool.isTerminated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskAdmittedBeforeShutdownNowAndQueuedAfterItIsRefused(boolean warm) throws Exception {
        ElasticExecutor pool = rig.staged(kind, 3, 0);
        if (warm) {
            rig.warm(pool, 3);
        }
        Gate admitted = rig.trapCaller(Point.CLOCK);
        Future<Boolean> accepted = rig.submitInBackground(pool, task);
        admitted.awaitArrivals(1);
        assertThat(pool.shutdownNow()).isEmpty();
        eventually(() -> assertThat(pool.getPoolSize()).isZero());
        admitted.open();
        assertThat(Rig.resultOf(accepted)).isFalse();
        assertTerminates(pool);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aTaskHandedBackWhileItsThreadFailsToStartIsNotAlsoRefused() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        Gate starting = failAfterGate(pool, Fault.START_THROWS);
        Future<Boolean> accepted = rig.submitInBackground(pool, task);
        starting.awaitArrivals(1);
        assertThat(pool.shutdownNow()).containsExactly(task);
        assertThat(pool.isTerminated()).isFalse();
        starting.open();
        assertThat(Rig.resultOf(accepted)).isTrue();
        assertTerminates(pool);
    }

    @Test
    void aTaskClaimedJustBeforeShutdownNowRunsInterrupted() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 4, 0);
        rig.warm(pool, 4);
        rig.occupy(pool, 1); // Makes the next searcher fork, which is where it is held.
        Gate woken = rig.trapWorker(Point.RESUME);
        Gate secondWoken = rig.trapWorker(Point.RESUME);
        Gate claimed = stage.gate();
        pool.execute(claimed);
        woken.awaitArrivals(1);
        pool.execute(task);
        secondWoken.awaitArrivals(1);
        Gate wakingSuccessor = rig.trapWorker(Point.UNPARK);
        woken.open();
        wakingSuccessor.awaitArrivals(1);

        assertThat(pool.shutdownNow()).containsExactly(task);
        stage.openAll();
        assertTerminates(pool);
        assertThat(claimed.interrupts()).isOne();
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void aThreadFailsToStartWhileAnotherTaskCountsOnIt(Fault fault) throws Exception {
        ElasticExecutor pool = rig.staged(kind, 1, 5);
        Gate starting = failAfterGate(pool, fault);
        Future<Boolean> accepted = rig.submitInBackground(pool, () -> runs.addAndGet(100));
        starting.awaitArrivals(1);
        pool.execute(task);
        pool.shutdown();
        rig.open(starting);
        assertThat(Rig.resultOf(accepted)).isFalse();
        for (int retry = 0; retry < 3; retry++) {
            stage.advance(Duration.ofNanos(Keeper.RETRY_NANOS));
        }
        assertThat(pool.isTerminated()).isFalse();

        pool.setThreadFactory(rig::newWorker);
        stage.advance(Duration.ofNanos(Keeper.RETRY_NANOS));
        assertThat(runs).hasValue(1);
        assertThat(pool.isTerminated()).isTrue();
        assertThat(rig.failures)
                .extracting(Rig.Failure::message)
                .containsExactly("Pool " + rig.name + " could not start a thread");
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void withNoNewThreadsThePoolQueuesWhatFitsAndRefusesTheRest(Fault fault) {
        ElasticExecutor pool = rig.staged(kind, 10, 2);
        Gate running = rig.occupy(pool, 1);
        pool.setThreadFactory(fault);
        for (int i = 0; i < 2; i++) {
            pool.execute(task);
            stage.settle();
        }
        assertRefused(pool, RefusalReason.NO_THREAD);
        rig.open(running);
        assertThat(runs).hasValue(2);
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    private Gate failAfterGate(ElasticExecutor pool, Fault fault) {
        Gate gate = stage.gate();
        pool.setThreadFactory(worker -> {
            gate.run();
            return fault.newThread(worker);
        });
        return gate;
    }

    @ParameterizedTest
    @EnumSource(Withdrawal.class)
    void aWithdrawalLeavesTheTaskThatAWorkerWasWokenFor(Withdrawal withdrawal) {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        rig.warm(pool, 1);
        Gate woken = rig.trapWorker(Point.RESUME);
        Cancelled queued = new Cancelled(NOTHING);
        pool.execute(queued);
        woken.awaitArrivals(1);
        withdrawal.apply(pool, queued);
        rig.open(woken);
        assertThat(runs).hasValue(1);
        assertThat(pool.getSubmittedTaskCount()).isZero();
        pool.execute(task);
        stage.settle();
        assertThat(runs).hasValue(2);
    }

    @ParameterizedTest
    @EnumSource(Withdrawal.class)
    void aWorkerTakesTheTaskInTheMiddleOfAWithdrawal(Withdrawal withdrawal) throws Exception {
        ElasticExecutor pool = rig.staged(kind, 1, 2);
        Gate running = rig.occupy(pool, 1);
        Gate midway = stage.gate();
        Cancelled queued = new Cancelled(midway);
        List<Runnable> drained = new ArrayList<>() {
            @Override
            public boolean add(Runnable first) {
                midway.run();
                return super.add(first);
            }
        };
        pool.execute(NOTHING);
        pool.execute(queued);
        Future<?> done = rig.inBackground(Executors.callable(() -> {
            if (withdrawal == Withdrawal.DRAIN) {
                pool.getQueue().drainTo(drained);
            } else {
                withdrawal.apply(pool, queued);
            }
        }));
        midway.awaitArrivals(1);
        rig.open(running);
        midway.open();
        Rig.resultOf(done);
        assertThat(runs).hasValue(1);
        assertThat(drained.stream().anyMatch(other -> other == queued)).isFalse();
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    /** Passes for a cancelled future, counts its runs, and calls back when a withdrawal is about to choose it. */
    private final class Cancelled extends FutureTask<Void> {
        private final Runnable whenChosen;

        Cancelled(Runnable whenChosen) {
            super(task, null);
            this.whenChosen = whenChosen;
        }

        @Override
        public boolean isCancelled() {
            whenChosen.run();
            return true;
        }

        @Override
        public boolean equals(Object other) {
            return other == this && isCancelled();
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    @Test
    void oneRunnableQueuedThreeTimesIsThreeSubmissions() {
        ElasticExecutor pool = rig.staged(kind, 1, 3);
        Gate running = rig.occupy(pool, 1);
        submitMany(pool, 3, task);
        assertThat(pool.remove(task)).isTrue();
        rig.open(running);
        assertThat(runs).hasValue(2);
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    @Test
    void aTaskThatThrowsAnErrorKeepsItsWorker() {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        Error error = new StackOverflowError();
        pool.execute(() -> {
            throw error;
        });
        pool.execute(task);
        stage.settle();
        assertThat(runs).hasValue(1);
        assertThat(rig.workers).hasSize(1);
        assertThat(rig.failures).extracting(Rig.Failure::cause).containsExactly(error);
    }

    @Test
    void aTaskThatInterruptsItselfDisturbsNeitherTheNextTaskNorThePark() {
        ElasticExecutor pool = rig.staged(kind, 1, 2);
        Gate running = rig.occupy(pool, 1);
        List<Boolean> interrupted = new CopyOnWriteArrayList<>();
        submitMany(pool, 2, () -> {
            interrupted.add(Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });
        rig.open(running);
        assertThat(interrupted).containsExactly(false, false);
        assertThat(rig.workers.get(0).isInterrupted()).isFalse();
    }

    @Test
    void aTaskSubmitsAnotherAndWaitsForIt() throws Exception {
        ElasticExecutor pool = rig.real(kind, 2, 10);
        assertThat(Rig.resultOf(pool.submit(() -> Rig.resultOf(pool.submit(() -> "inner")))))
                .isEqualTo("inner");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskShutsItsOwnPoolDown(boolean now) throws Exception {
        ElasticExecutor pool = rig.real(kind, 1, 1);
        Future<Boolean> interrupted = pool.submit(() -> {
            pool.execute(task);
            if (now) {
                pool.shutdownNow();
            } else {
                pool.shutdown();
            }
            return Thread.currentThread().isInterrupted();
        });
        assertThat(Rig.resultOf(interrupted)).isEqualTo(now);
        assertTerminates(pool);
        assertThat(runs).hasValue(now ? 0 : 1);
    }

    @Test
    void threadsPlusQueuesMayOverflowAnInt() {
        ElasticExecutor pool = rig.staged(kind, Integer.MAX_VALUE - 1, Integer.MAX_VALUE);
        rig.occupy(pool, 3);
        assertThat(pool.getPoolSize()).isEqualTo(3);
        assertThat(pool.getQueue().remainingCapacity()).isEqualTo(Integer.MAX_VALUE - 3);
    }
}

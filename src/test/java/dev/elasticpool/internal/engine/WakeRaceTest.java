package dev.elasticpool.internal.engine;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static dev.elasticpool.internal.pool.Stage.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Races in waking and retiring, each forced by holding one thread inside it. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class WakeRaceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable task = runs::incrementAndGet;

    /** A pool at its maximum, with one worker idle and all others blocked. */
    private ElasticExecutor poolWithOneIdle(int threads) {
        ElasticExecutor pool = rig.staged(kind, threads, 10);
        if (threads > 1) {
            rig.occupy(pool, threads - 1);
        }
        rig.warm(pool, 1);
        return pool;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theOnlyFreeWorkerTimesOutBetweenAdmissionAndEnqueue(int threads) {
        ElasticExecutor pool = poolWithOneIdle(threads);
        Gate admitted = rig.trapCaller(Point.CLOCK);
        rig.submitInBackground(pool, task);
        admitted.awaitArrivals(1);
        stage.advance(Rig.ALIVE);
        assertThat(pool.getPoolSize()).isEqualTo(threads);
        rig.open(admitted);
        assertThat(runs).hasValue(1);
        assertThat(rig.workers).hasSize(threads);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aTaskArrivesAsTheOnlyFreeWorkerFindsItsTimeIsUp(int threads) {
        ElasticExecutor pool = poolWithOneIdle(threads);
        Gate checkingTime = rig.trapWorker(Point.CLOCK);
        stage.advance(Rig.ALIVE);
        checkingTime.awaitArrivals(1);
        pool.execute(task);
        rig.open(checkingTime);
        assertThat(runs).hasValue(1);

        pool.execute(task); // A worker that left with the duty to wake would strand this one.
        stage.settle();
        assertThat(runs).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aTaskArrivesWhenTheExpiredWorkerIsCountedOutButStillAlive(int threads) {
        ElasticExecutor pool = rig.staged(kind, threads, 10);
        if (threads > 1) {
            rig.occupy(pool, threads - 1);
        }
        Gate leaving = stage.gate();
        pool.setThreadFactory(worker -> rig.newWorker(() -> {
            worker.run();
            leaving.run();
        }));
        rig.warm(pool, 1);
        stage.advance(Rig.ALIVE);
        leaving.awaitArrivals(1);
        pool.execute(task);
        stage.settle();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aTaskArrivesBetweenAWorkersEmptyPollAndItsGoingIdle() {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        Gate running = rig.occupy(pool, 1);
        Gate taskEnded = rig.trapWorker(Point.CLOCK);
        Gate foundNothing = rig.trapWorker(Point.CLOCK);
        running.open();
        taskEnded.open();
        foundNothing.awaitArrivals(1);
        assertThat(pool.getSubmittedTaskCount()).isZero();
        pool.execute(task);
        rig.open(foundNothing);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aTaskArrivesAsTheLastSearchersGiveUp() {
        ElasticExecutor pool = rig.staged(kind, 3, 0);
        rig.warm(pool, 3);
        List<Gate> woken = rig.trapWorkers(Point.RESUME, 2);
        submitMany(pool, 2, NOTHING);
        stage.settle();
        Engine engine = Rig.engine(pool);
        engine.queue().unclaimed(2).forEach(engine::withdraw);
        List<Gate> foundNothing = rig.trapWorkers(Point.CLOCK, 2);
        woken.forEach(rig::open);

        pool.execute(task);
        stage.settle();
        assertThat(runs).as("the submitter trusts the searchers").hasValue(0);
        foundNothing.forEach(rig::open);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aWakeArrivesJustBeforeThePark() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        Gate parking = rig.trapWorker(Point.PARK);
        pool.execute(NOTHING);
        parking.awaitArrivals(1);
        pool.execute(task);
        rig.open(parking);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aWorkerTimesOutAfterItIsChosenAndBeforeItIsUnparked() {
        ElasticExecutor pool = poolWithOneIdle(1);
        Gate unparking = rig.trapCaller(Point.UNPARK);
        rig.submitInBackground(pool, task);
        unparking.awaitArrivals(1);
        stage.advance(Rig.ALIVE);
        assertThat(runs).hasValue(1);

        rig.open(unparking); // The late unpark must not count as a second wake.
        pool.execute(task);
        stage.settle();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aRunningWorkerTakesTheTaskMeantForAWokenOne() {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        Gate running = rig.occupy(pool, 1);
        rig.warm(pool, 1);
        Gate woken = rig.trapWorker(Point.RESUME);
        Gate stolen = stage.gate();
        pool.execute(stolen);
        Thread loser = woken.awaitArrivals(1);
        running.open();
        assertThat(stolen.awaitArrivals(1)).isNotSameAs(loser);
        rig.open(woken);

        assertThat(rig.occupy(pool, 1).awaitArrivals(1)).isSameAs(loser);
        assertThat(stolen.arrivals()).isOne();
    }

    @Test
    void aSearcherWakesItsSuccessorBeforeItRunsATask() {
        ElasticExecutor pool = rig.staged(kind, 8, 0);
        rig.warm(pool, 8);
        List<Gate> woken = rig.trapWorkers(Point.RESUME, 2);
        Gate blocking = stage.gate();
        submitMany(pool, 8, blocking);
        stage.settle();
        woken.forEach(rig::open);
        assertThat(blocking.arrivals()).isEqualTo(8);
    }

    @Test
    void tasksOnOneBarrierAllStartThoughEachSawTheSameIdleWorker() throws Exception {
        int parties = 8;
        ElasticExecutor pool = rig.staged(kind, parties, 100);
        rig.warm(pool, 1);
        Gate woken = rig.trapWorker(Point.RESUME);
        CyclicBarrier barrier = new CyclicBarrier(parties);
        List<Future<Integer>> results = new ArrayList<>();
        for (int i = 0; i < parties; i++) {
            results.add(pool.submit(() -> barrier.await(PATIENCE_SECONDS, SECONDS)));
            woken.awaitArrivals(1);
        }
        woken.open();
        assertThat(results).extracting(Rig::resultOf).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void ofSeveralTimeOutsAtOneAboveTheFloorOnlyOneLeaves() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(4).coreThreads(3));
        rig.warm(pool, 4);
        List<Gate> sawASurplus = rig.trapWorkers(Point.CLOCK, 4);
        stage.advance(Rig.ALIVE);
        assertThat(sawASurplus).allMatch(gate -> gate.arrivals() == 1);
        sawASurplus.forEach(Gate::open);
        stage.settle();
        assertThat(pool.getPoolSize()).isEqualTo(3);
        rig.occupy(pool, 3);
        assertThat(pool.getActiveCount()).isEqualTo(3);
    }

    @Test
    void theLimitRisesWithABacklogAndNoFurtherSubmit() {
        ElasticExecutor pool = rig.staged(kind, 1, 10);
        Gate gate = stage.gate();
        submitMany(pool, 6, gate);
        stage.settle();
        pool.setMaximumPoolSize(4);
        stage.settle();
        assertThat(gate.arrivals()).isEqualTo(4);
        pool.setMaximumPoolSize(50);
        stage.settle();
        assertThat(gate.arrivals()).isEqualTo(6);
        assertThat(pool.getPoolSize()).isEqualTo(6);
    }

    @Test
    void theLimitFallsWhileTheLeaverHoldsTheDutyToWake() {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        rig.warm(pool, 2);
        Gate woken = rig.trapWorker(Point.RESUME);
        pool.execute(task);
        Thread leaver = woken.awaitArrivals(1);
        pool.setMaximumPoolSize(1);
        stage.settle();
        rig.open(woken);
        assertThat(leaver.isAlive()).isFalse();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aKeepAliveOfZeroRetiresWorkersAndNeverSpins() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(2).alive(Duration.ZERO));
        rig.warm(pool, 2);
        Gate admitted = rig.trapCaller(Point.CLOCK);
        rig.submitInBackground(pool, task);
        admitted.awaitArrivals(1);
        stage.advance(Duration.ofMillis(1)); // Returns only if the worker that must stay parks again.
        assertThat(pool.getPoolSize()).isOne();
        rig.open(admitted);
        stage.advance(Duration.ofMillis(1));
        assertThat(runs).hasValue(1);
        assertThat(pool.getPoolSize()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, Long.MAX_VALUE - 1})
    void theLongestKeepAlivesDoNotOverflow(long nanos) {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        pool.setKeepAliveTime(nanos, NANOSECONDS);
        rig.warm(pool, 2);
        stage.advance(Duration.ofDays(36_500));
        assertThat(pool.getKeepAliveTime(NANOSECONDS)).isEqualTo(nanos);
        assertThat(pool.getPoolSize()).isEqualTo(2);
    }
}

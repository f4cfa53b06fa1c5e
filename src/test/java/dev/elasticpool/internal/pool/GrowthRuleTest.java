package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.assertTerminates;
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
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the three pools differ: when each adds a thread, and when it lets one go. */
class GrowthRuleTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private ElasticExecutor backlogPool(int core, int threads, int step, int backlog) {
        return rig.staged(rig.builder(PoolKind.ADAPTIVE_CORE)
                .coreThreads(core)
                .threads(threads)
                .queues(20)
                .alive(Duration.ofDays(1))
                .backlogPolicy(INTERVAL, step, backlog));
    }

    private List<Integer> limitsOver(ElasticExecutor pool, int intervals) {
        List<Integer> limits = new ArrayList<>();
        for (int i = 0; i < intervals; i++) {
            stage.advance(INTERVAL);
            limits.add(pool.getStatistics().limit());
        }
        return limits;
    }

    @ParameterizedTest
    @EnumSource(names = {"EAGER", "ADAPTIVE_CORE"})
    void anIdleThreadIsUsedBeforeANewOneEvenBelowTheCore(PoolKind kind) {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(10).coreThreads(5));
        for (int i = 0; i < 5; i++) {
            rig.warm(pool, 1);
        }
        assertThat(rig.workers).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void theWorkerThatWentIdleLastIsWokenFirst(PoolKind kind) {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        Gate early = rig.occupy(pool, 1);
        Gate late = rig.occupy(pool, 1);
        rig.open(early);
        rig.open(late);
        assertThat(rig.occupy(pool, 1).awaitArrivals(1)).isSameAs(late.awaitArrivals(1));
    }

    @Test
    void aggressiveAddsAThreadWithEverySubmitUpToItsMaximum() {
        ElasticExecutor pool = rig.staged(PoolKind.AGGRESSIVE, 4, 0);
        for (int submits = 1; submits <= 6; submits++) {
            rig.warm(pool, 1);
            assertThat(pool.getPoolSize()).isEqualTo(Math.min(submits, 4));
        }
    }

    @Test
    void aggressiveKeepsItsThreadsWhileAnyTrafficLasts() {
        ElasticExecutor pool = rig.staged(PoolKind.AGGRESSIVE, 4, 0);
        rig.warm(pool, 4);
        for (int i = 0; i < 6; i++) {
            stage.advance(Rig.ALIVE.dividedBy(2));
            rig.warm(pool, 1);
        }
        assertThat(rig.workers).hasSize(4).allMatch(Thread::isAlive);
        stage.advance(Rig.ALIVE);
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void aggressiveAcceptsATaskForAnIdleWorkerThoughTheExtraThreadFails() {
        ElasticExecutor pool = rig.staged(PoolKind.AGGRESSIVE, 4, 0);
        rig.warm(pool, 1);
        pool.setThreadFactory(worker -> null);
        rig.warm(pool, 1);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"0,1", "3,3"})
    void backlogPolicyStartsAtTheCoreAndStillHoldsThreadsPlusQueues(int core, int limit) {
        ElasticExecutor pool = backlogPool(core, 6, 1, 100);
        Gate gate = stage.gate();
        submitMany(pool, 26, gate);
        assertRefused(pool, RefusalReason.FULL);
        stage.settle();
        assertThat(gate.arrivals()).isEqualTo(limit);
        assertThat(pool.getStatistics().limit()).isEqualTo(limit);
    }

    @Test
    void backlogPolicyStepsUpToTheMaximumAndBackToTheCore() {
        ElasticExecutor pool = backlogPool(2, 7, 2, 3);
        Gate gate = stage.gate();
        submitMany(pool, 20, gate);
        stage.advance(INTERVAL.minusNanos(1));
        assertThat(gate.arrivals()).isEqualTo(2);
        stage.advance(Duration.ofNanos(1));
        assertThat(gate.arrivals()).isEqualTo(4);
        assertThat(pool.getStatistics().limitReason()).isEqualTo("raised: 18 tasks waited");
        assertThat(limitsOver(pool, 3)).containsExactly(6, 7, 7);
        assertThat(gate.arrivals()).isEqualTo(7);

        rig.open(gate);
        assertThat(limitsOver(pool, 4)).containsExactly(5, 3, 2, 2);
        assertThat(pool.getStatistics().limitReason()).isEqualTo("lowered: no task waited");
        assertThat(rig.workers).filteredOn(Thread::isAlive).hasSize(2);
    }

    @Test
    void backlogPolicyRaisesForAShortQueueOnlyIfNoTaskFinished() {
        ElasticExecutor pool = backlogPool(1, 7, 1, 2);
        Gate finishing = rig.occupy(pool, 1);
        submitMany(pool, 3, stage.gate());
        rig.open(finishing);
        assertThat(limitsOver(pool, 2)).containsExactly(1, 2);
        assertThat(pool.getStatistics().limitReason()).isEqualTo("raised: tasks waited and none finished");
    }

    @Test
    void backlogPolicyRespectsAFloorAndAMaximumSetFromOutside() {
        ElasticExecutor pool = backlogPool(1, 10, 1, 0);
        Gate gate = stage.gate();
        submitMany(pool, 20, gate);
        pool.setCorePoolSize(4);
        stage.settle();
        assertThat(gate.arrivals()).isEqualTo(4);
        pool.setMaximumPoolSize(5);
        assertThat(limitsOver(pool, 2)).containsExactly(5, 5);
    }

    @Test
    void backlogPolicyFreesATaskThatWaitsForAnotherEvenAfterShutdown() throws Exception {
        ElasticExecutor pool = backlogPool(1, 2, 1, 100);
        Gate outer = rig.occupy(pool, 1);
        pool.execute(outer::open);
        pool.shutdown();
        stage.advance(INTERVAL);
        assertTerminates(pool);
    }

    @Test
    void aChangeOfPolicyTakesEffectOnARunningPool() {
        ElasticExecutor pool = backlogPool(1, 10, 1, 0);
        Gate gate = stage.gate();
        submitMany(pool, 20, gate);
        Pool.behind(pool).change(draft -> draft.step = 3);
        assertThat(limitsOver(pool, 1)).containsExactly(4);
        Pool.behind(pool).change(draft -> draft.backlogPolicy = false);
        stage.settle();
        assertThat(gate.arrivals()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIdleAdaptivePoolStopsSamplingUntilTheNextTask(boolean backlogPolicy) {
        ElasticExecutor pool = backlogPool(1, 4, 1, 0);
        Pool.behind(pool).change(draft -> draft.backlogPolicy = backlogPolicy);
        for (int round = 0; round < 2; round++) {
            limitsOver(pool, 2);
            int parks = stage.parks();
            limitsOver(pool, 10);
            assertThat(stage.timers()).isZero();
            assertThat(stage.parks()).isEqualTo(parks);

            Gate gate = rig.occupy(pool, 1);
            limitsOver(pool, 2);
            assertThat(stage.timers()).isOne();
            gate.open();
        }
    }

    @Test
    void theFirstIntervalAfterAnIdleTimeIsAWholeOne() {
        ElasticExecutor pool = backlogPool(1, 4, 1, 0);
        limitsOver(pool, 10);
        submitMany(pool, 3, stage.gate());
        stage.advance(INTERVAL.minusNanos(1));
        assertThat(pool.getStatistics().limit()).isOne();
        stage.advance(Duration.ofNanos(1));
        assertThat(pool.getStatistics().limit()).isEqualTo(2);
    }

    @Test
    void aTaskThatArrivesAsTheKeeperGoesToSleepRestartsTheSampling() {
        ElasticExecutor pool = backlogPool(1, 4, 1, 0);
        Gate goingToSleep = stage.trap(Point.PARK, thread -> thread.getName().endsWith("-keeper"));
        stage.advance(INTERVAL);
        goingToSleep.awaitArrivals(1);
        submitMany(pool, 3, stage.gate());
        rig.open(goingToSleep);
        assertThat(limitsOver(pool, 1)).containsExactly(2);
    }
}

package dev.elasticpool.executor;

import static dev.elasticpool.executor.Rig.NOTHING;
import static dev.elasticpool.executor.Rig.submitMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.Stage.Gate;
import dev.elasticpool.executor.Stage.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How many workers wake at a time, and when one lingers before it parks. */
class WakePaceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    /** Holds each worker that is woken from now on. */
    private List<Gate> trapWakes(int count) {
        return Stream.generate(() -> rig.trapWorker(Point.RESUME)).limit(count).toList();
    }

    private static int arrivals(List<Gate> gates) {
        return gates.stream().mapToInt(Gate::arrivals).sum();
    }

    /** Has one worker run that many tasks with no pause. Returns the gate that holds it if it then lingers. */
    private Gate runInARow(ElasticExecutor pool, int tasks) {
        Gate first = rig.occupy(pool, 1);
        submitMany(pool, tasks - 1, NOTHING);
        stage.settle();
        Gate lingering = rig.trapWorker(Point.YIELD);
        rig.open(first);
        return lingering;
    }

    @Test
    void blockingTasksForkTheChainUpToEightSearchers() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 30, 0);
        rig.warm(pool, 30);
        List<Gate> wakes = trapWakes(30);
        submitMany(pool, 30, stage.gate());

        List<Integer> searchers = new ArrayList<>();
        for (int started = 0; started < 11; started++) {
            stage.settle();
            searchers.add(arrivals(wakes) - started);
            wakes.get(started).open();
        }
        assertThat(searchers).containsExactly(1, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8);
    }

    @Test
    void theChainStaysSingleWhileTasksEnd() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 30, 0);
        rig.warm(pool, 30);
        List<Gate> wakes = trapWakes(30);
        Gate blocked = stage.gate();
        for (int pair = 0; pair < 10; pair++) {
            pool.execute(NOTHING);
            pool.execute(blocked);
        }

        for (int started = 0; started < 10; started++) {
            stage.settle();
            assertThat(arrivals(wakes) - started).isOne();
            wakes.get(started).open();
        }
    }

    @Test
    void aWorkerLingersOnceAfterABusyStreakAndThenParks() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        Gate lingering = runInARow(pool, Engine.BUSY_STREAK);
        assertThat(lingering.arrivals()).isOne();

        Gate again = rig.trapWorker(Point.YIELD);
        rig.open(lingering);
        assertThat(again.arrivals()).isZero();
    }

    @Test
    void shorterStreaksDoNotAddUp() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        Gate lingering = runInARow(pool, Engine.BUSY_STREAK - 1);
        runInARow(pool, Engine.BUSY_STREAK - 1);
        assertThat(lingering.arrivals()).isZero();
    }

    @Test
    void aTaskDoesNotWaitForALingeringWorkerBesideAnIdleOne() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 100);
        Gate other = rig.occupy(pool, 1);
        runInARow(pool, Engine.BUSY_STREAK).awaitArrivals(1);
        rig.open(other);

        Gate task = stage.gate();
        pool.execute(task);
        stage.settle();
        assertThat(task.arrivals()).isOne();
    }

    @Test
    void aLingeringWorkerRunsWhatCameMeanwhileAndSeesAShutdown() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        Gate lingering = runInARow(pool, Engine.BUSY_STREAK);
        pool.execute(NOTHING);
        pool.shutdown();
        rig.open(lingering);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(Engine.BUSY_STREAK + 1);
        assertThat(pool.isTerminated()).isTrue();
    }
}

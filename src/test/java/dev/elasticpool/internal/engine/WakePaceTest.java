package dev.elasticpool.internal.engine;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How many workers wake at a time, and when one yields: after it wakes, or before it parks. */
class WakePaceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    private static int arrivals(List<Gate> gates) {
        return gates.stream().mapToInt(Gate::arrivals).sum();
    }

    /**
     * Has one worker run that many tasks with no pause, and find the other, if any, idle at the end. Returns the gate
     * that holds it if it then lingers.
     */
    private Gate runInARow(ElasticExecutor pool, int tasks) {
        Gate other = pool.getMaximumPoolSize() > 1 ? rig.occupy(pool, 1) : stage.gate();
        Gate first = rig.occupy(pool, 1);
        Gate last = stage.gate();
        submitMany(pool, tasks - 2, NOTHING);
        pool.execute(last);
        rig.open(first);
        rig.open(other);
        Gate lingering = rig.trapWorker(Point.YIELD);
        rig.open(last);
        return lingering;
    }

    /** Has the worker run that many tasks, each before its submitter has returned from waking it. */
    private void cutIn(ElasticExecutor pool, int times) {
        for (int i = 0; i < times; i++) {
            Gate waker = rig.trapCaller(Point.UNPARKED);
            rig.submitInBackground(pool, NOTHING);
            waker.awaitArrivals(1);
            stage.settle();
            rig.open(waker);
        }
    }

    @Test
    void aWorkerThatKeepsCuttingInYieldsAndThenRunsItsTask() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        rig.warm(pool, 1);
        Gate yielding = rig.trapWorker(Point.YIELD);
        cutIn(pool, Yields.CUT_INS_BEFORE_YIELD); // The first only starts the clock.
        assertThat(yielding.arrivals()).isZero();

        cutIn(pool, 1);
        assertThat(yielding.arrivals()).isOne();
        rig.open(yielding);
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    @Test
    void aPauseOrAWakerThatKeptItsCoreEndsTheRun() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        rig.warm(pool, 1);
        Gate yielding = rig.trapWorker(Point.YIELD);
        cutIn(pool, Yields.CUT_INS_BEFORE_YIELD - 1);
        stage.advance(Duration.ofNanos(Yields.BATCH_GAP_NANOS));
        cutIn(pool, Yields.CUT_INS_BEFORE_YIELD + 1);

        Gate slow = rig.trapWorker(Point.RESUME);
        pool.execute(NOTHING);
        rig.open(slow);
        cutIn(pool, Yields.CUT_INS_BEFORE_YIELD - 1);
        assertThat(yielding.arrivals()).isZero();
    }

    @Test
    void aTaskDoesNotWaitForOneSlowSearcher() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 0);
        rig.warm(pool, 2);
        Gate slow = rig.trapWorker(Point.RESUME);
        pool.execute(NOTHING);
        slow.awaitArrivals(1);
        pool.execute(NOTHING);
        stage.settle();
        assertThat(pool.getSubmittedTaskCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void blockingTasksForkTheChainUpToFourSearchers(boolean olderTasksEnd) {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 30, 0);
        rig.warm(pool, 30);
        List<Gate> older = Stream.generate(() -> rig.occupy(pool, 1)).limit(7).toList();
        rig.warm(pool, 1);
        List<Gate> wakes = rig.trapWorkers(Point.RESUME, 23);
        submitMany(pool, 23, stage.gate());

        List<Integer> searchers = new ArrayList<>();
        for (int started = 0; started < older.size(); started++) {
            if (olderTasksEnd) {
                older.get(started).open();
            }
            stage.settle();
            searchers.add(arrivals(wakes) - started);
            rig.open(wakes.get(started));
        }
        assertThat(searchers).containsExactly(2, 1, 2, 3, 4, 4, 4);
    }

    @Test
    void theChainStaysSingleWhileSearchersFindShortTasks() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 30, 0);
        rig.warm(pool, 30);
        List<Gate> wakes = rig.trapWorkers(Point.RESUME, 30);
        Gate blocked = stage.gate();
        for (int pair = 0; pair < 10; pair++) {
            pool.execute(NOTHING);
            pool.execute(blocked);
        }

        for (int started = 0; started < 10; started++) {
            stage.settle();
            assertThat(arrivals(wakes) - started).isEqualTo(started == 0 ? 2 : 1);
            wakes.get(started).open();
        }
    }

    @Test
    void aWorkerLingersOnceAfterABusyStreakAndThenParks() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 100);
        Gate lingering = runInARow(pool, Yields.BUSY_STREAK);
        assertThat(lingering.arrivals()).isOne();

        Gate again = rig.trapWorker(Point.YIELD);
        rig.open(lingering);
        assertThat(again.arrivals()).isZero();
    }

    @Test
    void shorterStreaksDoNotAddUp() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 100);
        Gate lingering = runInARow(pool, Yields.BUSY_STREAK - 1);
        for (int i = 0; i < Yields.BUSY_STREAK; i++) {
            stage.advance(Duration.ofNanos(Yields.BATCH_GAP_NANOS)); // Else it may yield for cutting in.
            rig.warm(pool, 1);
        }
        assertThat(lingering.arrivals()).isZero();
    }

    @Test
    void theOnlyFreeWorkerDoesNotLinger() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 100);
        assertThat(runInARow(pool, Yields.BUSY_STREAK).arrivals()).isZero();
    }

    @Test
    void aSearcherThatFindsOnlyRemovedTasksDoesNotLinger() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 3, 100);
        rig.warm(pool, 3);
        List<Gate> woken = rig.trapWorkers(Point.RESUME, 2);
        submitMany(pool, Yields.BUSY_STREAK, NOTHING);
        Rig.engine(pool).queue().unclaimed(Yields.BUSY_STREAK).forEach(Rig.engine(pool)::withdraw);
        Gate lingering = rig.trapWorker(Point.YIELD);
        woken.forEach(rig::open);
        assertThat(lingering.arrivals()).isZero();
    }

    @Test
    void aTaskDoesNotWaitForALingeringWorker() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 100);
        runInARow(pool, Yields.BUSY_STREAK).awaitArrivals(1);

        Gate task = stage.gate();
        pool.execute(task);
        stage.settle();
        assertThat(task.arrivals()).isOne();
    }

    @Test
    void aLingeringWorkerRunsWhatCameMeanwhileAndSeesAShutdown() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 100);
        Gate lingering = runInARow(pool, Yields.BUSY_STREAK);
        Gate other = rig.occupy(pool, 1);
        Future<?> task = pool.submit(NOTHING);
        pool.shutdown();
        rig.open(lingering);
        assertThat(task).isDone();
        rig.open(other);
        assertThat(pool.isTerminated()).isTrue();
    }
}

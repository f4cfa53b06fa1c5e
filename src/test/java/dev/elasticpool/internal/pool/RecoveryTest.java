package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalHandler;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool gets over failed thread starts, whatever the logger and factory do, and its refusals are true. */
class RecoveryTest {
    private static final Duration RETRY = Duration.ofNanos(Keeper.RETRY_NANOS);

    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @ParameterizedTest
    @ValueSource(classes = {AssertionError.class, StackOverflowError.class, NoClassDefFoundError.class})
    void sizingAndRetriesOutliveABlockedLoggerAndAFactorysError(Class<? extends Error> type) throws Exception {
        Error error = type.getConstructor().newInstance();
        Gate logger = stage.gate();
        ElasticExecutor pool = rig.staged(rig.builder(PoolKind.ADAPTIVE_CORE)
                .coreThreads(1)
                .threads(3)
                .queues(5)
                .backlogPolicy(RETRY, 1, 1)
                .failureLogger((message, cause) -> logger.run()));
        rig.occupy(pool, 1);
        pool.setThreadFactory(worker -> {
            throw error;
        });
        Gate queued = stage.gate();
        Rig.submitMany(pool, 3, queued);
        for (int round = 0; round < 5; round++) {
            stage.advance(RETRY);
        }
        assertThat(logger.arrivals()).isOne();
        assertThat(pool.getStatistics().limit()).isEqualTo(3);
        pool.setThreadFactory(rig::newWorker);
        stage.advance(RETRY);
        assertThat(queued.arrivals()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureIsLoggedThoughThereWasNoThreadToLogIt(boolean threadsReturn) {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 0);
        stage.outOfThreads = true;
        pool.setThreadFactory(worker -> null);
        pool.getQueue().offer(NOTHING);
        stage.settle();
        if (threadsReturn) {
            stage.outOfThreads = false;
            stage.advance(RETRY);
        } else {
            Rig.assertRefused(pool, RefusalReason.NO_THREAD);
        }
        assertThat(rig.failures).hasSize(1);
    }

    @Test
    void theFirstTaskAfterFailedStartsIsAccepted() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 0);
        pool.setThreadFactory(worker -> null);
        Rig.assertRefused(pool, RefusalReason.NO_THREAD);
        stage.settle();
        pool.setThreadFactory(rig::newWorker);
        assertThat(rig.occupy(pool, 2).arrivals()).isEqualTo(2);
    }

    @Test
    void aTaskIsAcceptedIfTheRetryHasStartedItsThread() throws Exception {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 0);
        pool.setThreadFactory(worker -> null);
        Gate failed = rig.trapCaller(Point.UNPARK);
        AtomicInteger runs = new AtomicInteger();
        Future<Boolean> accepted = rig.submitInBackground(pool, runs::incrementAndGet);
        failed.awaitArrivals(1);
        Gate notYetRunning = stage.gate();
        pool.setThreadFactory(worker -> rig.newWorker(() -> {
            notYetRunning.run();
            worker.run();
        }));
        pool.setKeepAliveTime(2, TimeUnit.SECONDS); // Any change starts the workers that are missing.
        stage.settle();
        failed.open();
        assertThat(Rig.resultOf(accepted)).isTrue();
        rig.open(notYetRunning);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aRefusalKeepsTheFiguresThatItWasDecidedOn() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 2, 1);
        Gate running = rig.occupy(pool, 2);
        pool.execute(NOTHING);
        List<Refusal> seen = new ArrayList<>();
        Pool.behind(pool).onRefusal(refused -> rig.open(running));
        pool.setRejectedExecutionHandler((RefusalHandler) (self, refused) -> seen.add(refused));
        pool.execute(NOTHING);
        assertThat(pool.getSubmittedTaskCount()).isZero();
        assertThat(seen)
                .extracting(refused -> List.of(refused.load.threads, refused.load.running, refused.load.waiting))
                .containsExactly(List.of(2, 2, 1));
    }
}

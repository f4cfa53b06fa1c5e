package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.assertTerminates;
import static dev.elasticpool.internal.pool.Rig.eventually;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that users have reported against other pools. Bare numbers are those of apache/dubbo. */
class ReportedFaultsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    /** Helidon 8264. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void aBurstOfBlockingTasksAllStartThoughAFewThreadsWereIdle(PoolKind kind) {
        ElasticExecutor pool = rig.real(kind, 200, 1000);
        rig.occupy(pool, 8).open();
        eventually(() -> assertThat(Rig.busyThreads(pool)).isEmpty());
        assertThat(rig.occupy(pool, 64).arrivals()).isEqualTo(64);
    }

    /** 10569. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void burstsBelowTheMaximumAreNeverRefused(PoolKind kind) {
        ElasticExecutor pool = rig.real(kind, 200, 0);
        for (int burst = 0; burst < 10; burst++) {
            submitMany(pool, 100, () -> Platform.SYSTEM.park(MILLISECONDS.toNanos(1)));
            eventually(() -> assertThat(pool.getSubmittedTaskCount()).isZero());
        }
        assertThat(pool.getCompletedTaskCount()).isEqualTo(1000);
        assertThat(pool.getStatistics().refused()).isZero();
    }

    /** 10569. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void refusalsHandledAndCountedEqualExceptionsThrown(PoolKind kind) throws Exception {
        ElasticExecutor pool = rig.real(kind, 4, 50);
        AtomicInteger handled = new AtomicInteger();
        pool.setRejectedExecutionHandler((task, refuser) -> {
            handled.incrementAndGet();
            throw new RejectedExecutionException();
        });
        Gate blocking = rig.occupy(pool, 4);
        Gate start = stage.gate();
        Callable<Long> burst = () -> {
            start.run();
            return IntStream.range(0, 40)
                    .filter(unused -> !Rig.accepts(pool, blocking))
                    .count();
        };
        List<Future<Long>> callers =
                Stream.generate(() -> rig.inBackground(burst)).limit(4).toList();
        start.awaitArrivals(4);
        start.open();
        long thrown = 0;
        for (Future<Long> caller : callers) {
            thrown += Rig.resultOf(caller);
        }
        assertThat(thrown).isEqualTo(110);
        assertThat(handled).hasValue(110);
        assertThat(pool.getStatistics().refused()).isEqualTo(110);
    }

    /** 8342 and Jetty 4585. The keep-alive is long enough for a pool that takes turns to use each thread in it. */
    @ParameterizedTest
    @EnumSource(names = {"EAGER", "ADAPTIVE_CORE"})
    void lightTrafficDoesNotKeepASpikesThreadsAlive(PoolKind kind) {
        int aliveMillis = 300;
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(200).alive(Duration.ofMillis(aliveMillis)));
        rig.warm(pool, 200);
        for (int millis = 0; millis < 3 * aliveMillis; millis++) {
            Gate task = rig.occupy(pool, 1);
            stage.advance(Duration.ofMillis(1));
            rig.open(task);
        }
        assertThat(rig.workers).hasSize(200).filteredOn(Thread::isAlive).hasSizeBetween(1, 10);
    }

    /** 6496. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void theCountReturnsToZeroAfterEveryKindOfMishap(PoolKind kind) {
        ElasticExecutor pool = rig.staged(kind, 3, 2);
        pool.setThreadFactory(worker -> null);
        assertRefused(pool, RefusalReason.NO_THREAD);
        stage.settle();
        pool.setThreadFactory(rig::newWorker);
        Gate gate = rig.occupy(pool, 3);
        pool.execute(() -> Integer.parseInt("x"));
        pool.execute(NOTHING);
        assertRefused(pool, RefusalReason.FULL);
        assertThat(pool.remove(NOTHING)).isTrue();
        rig.open(gate);
        stage.advance(Rig.ALIVE);
        assertThat(pool.getSubmittedTaskCount()).isZero();
        assertThat(pool.getPoolSize()).isZero();

        rig.occupy(pool, 3);
        submitMany(pool, 2, NOTHING);
        assertRefused(pool, RefusalReason.FULL);
    }

    /** 13317. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void aSubmitAfterShutdownSaysSoAndIsNoOverload(PoolKind kind) {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        rig.occupy(pool, 1);
        pool.shutdown();
        assertThatThrownBy(() -> pool.execute(NOTHING))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessage("Pool " + rig.name + " refused a task: the pool has been shut down");
        assertThat(pool.getStatistics().refused()).isZero();
    }

    /** Hippo4j 192 and 1063. */
    @ParameterizedTest
    @CsvSource({
        "EAGER,true",
        "EAGER,false",
        "AGGRESSIVE,true",
        "AGGRESSIVE,false",
        "ADAPTIVE_CORE,true",
        "ADAPTIVE_CORE,false"
    })
    void coreAndMaximumChangeTogetherInEitherOrder(PoolKind kind, boolean coreFirst) {
        ElasticExecutor pool = rig.staged(rig.builder(kind).coreThreads(3).threads(4));
        for (int[] sizes : new int[][] {{8, 10}, {1, 2}, {6, 6}, {0, 1}}) {
            if (coreFirst) {
                pool.setCorePoolSize(sizes[0]);
                pool.setMaximumPoolSize(sizes[1]);
            } else {
                pool.setMaximumPoolSize(sizes[1]);
                pool.setCorePoolSize(sizes[0]);
            }
            Gate gate = rig.occupy(pool, sizes[1]);
            assertRefused(pool, RefusalReason.FULL);
            rig.open(gate);
            stage.advance(Rig.ALIVE);
            assertThat(pool.getCorePoolSize()).isEqualTo(sizes[0]);
            assertThat(pool.getMaximumPoolSize()).isEqualTo(sizes[1]);
            assertThat(pool.getPoolSize()).isEqualTo(sizes[0]);
        }
    }

    /** DynamicTp 583. */
    @ParameterizedTest
    @CsvSource({"EAGER,0,0", "EAGER,2,10", "AGGRESSIVE,2,0", "ADAPTIVE_CORE,0,-1"})
    void aJdkPoolBuiltFromOurPartsRunsWhatItAcceptsAndThenRests(PoolKind kind, int core, int queues) throws Exception {
        ElasticExecutor ours = rig.real(kind, 4, queues);
        ThreadPoolExecutor theirs = rig.own(new ThreadPoolExecutor(
                core,
                4,
                1,
                TimeUnit.DAYS,
                ours.getQueue(),
                ours.getThreadFactory(),
                ours.getRejectedExecutionHandler()));
        ours.shutdown();
        assertTerminates(ours);

        for (int round = 1; round <= 2; round++) {
            Gate gate = rig.occupy(theirs, 4);
            assertRefused(theirs, RefusalReason.FULL);
            gate.open();
            int completed = 4 * round;
            eventually(() -> assertThat(theirs.getCompletedTaskCount()).isEqualTo(completed));
            eventually(() -> assertThat(rig.workers).hasSize(4).allMatch(ReportedFaultsTest::isParkedOnAHandOff));
        }
        long waits = waitsOfWorkers();
        assertThat(theirs.awaitTermination(150, MILLISECONDS)).isFalse();
        assertThat(waitsOfWorkers() - waits)
                .as("one stray wake-up for each thread at most")
                .isLessThanOrEqualTo(4);
        theirs.shutdown();
        assertTerminates(theirs);
    }

    private static boolean isParkedOnAHandOff(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(SynchronousQueue.class.getName()))
                && thread.getState() == Thread.State.TIMED_WAITING;
    }

    private long waitsOfWorkers() {
        return rig.workers.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean()
                        .getThreadInfo(thread.getId())
                        .getWaitedCount())
                .sum();
    }
}

package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.assertTerminates;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static dev.elasticpool.internal.pool.Stage.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The methods of {@code ThreadPoolExecutor}, in all three pools. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class MethodContractTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    @Test
    void submitReturnsResults() throws Exception {
        ElasticExecutor pool = rig.real(kind, 2, 10);
        assertThat(Rig.resultOf(pool.submit(() -> "called"))).isEqualTo("called");
        assertThat(Rig.resultOf(pool.submit(NOTHING, "given"))).isEqualTo("given");
        assertThat((Object) Rig.resultOf(pool.submit(NOTHING))).isNull();
        assertThat(Rig.resultOf(pool.submit(Thread::currentThread))).isIn(rig.workers);
    }

    @Test
    void invokeAllAndInvokeAnyReturnResults() throws Exception {
        ElasticExecutor pool = rig.real(kind, 2, 10);
        List<Callable<Integer>> both = List.of(() -> 1, () -> 2);
        assertThat(pool.invokeAll(both)).extracting(Future::get).containsExactly(1, 2);
        assertThat(pool.invokeAll(both, PATIENCE_SECONDS, SECONDS))
                .extracting(Future::get)
                .containsExactly(1, 2);
        List<Callable<Integer>> oneFails = List.of(() -> Integer.parseInt("x"), () -> 2);
        assertThat(pool.invokeAny(oneFails)).isEqualTo(2);
        assertThat(pool.invokeAny(oneFails, PATIENCE_SECONDS, SECONDS)).isEqualTo(2);
    }

    @Test
    void invokeAllCancelsWhatMissesItsTimeOut() throws Exception {
        ElasticExecutor pool = rig.real(kind, 1, 1);
        rig.occupy(pool, 1);
        assertThat(pool.invokeAll(List.of(() -> 1), 1, MILLISECONDS))
                .singleElement()
                .matches(Future::isCancelled);
    }

    @Test
    void nullsAreRejectedAndLeaveNoTrace() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        assertThatNullPointerException().isThrownBy(() -> pool.execute(null));
        assertThatNullPointerException().isThrownBy(() -> pool.submit((Runnable) null));
        assertThatNullPointerException().isThrownBy(() -> pool.setThreadFactory(null));
        assertThatNullPointerException().isThrownBy(() -> pool.setRejectedExecutionHandler(null));
        assertThat(pool.remove(null)).isFalse();
        assertThat(pool.getTaskCount()).isZero();
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void shutdownRunsWhatWasAcceptedAndInterruptsNothing() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 2, 3);
        Gate gate = rig.occupy(pool, 2);
        submitMany(pool, 3, gate);
        assertThat(List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()))
                .containsOnly(false);
        assertThat(pool.toString()).startsWith(rig.name + "[" + kind.label() + ", running, threads=2, running=2");

        pool.shutdown();
        assertRefused(pool, RefusalReason.SHUT_DOWN);
        assertThat(pool.awaitTermination(1, MILLISECONDS)).isFalse();
        assertThat(List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()))
                .containsExactly(true, true, false);
        assertThat(pool.toString()).contains("shutting down");

        gate.open();
        assertTerminates(pool);
        assertThat(gate.arrivals()).isEqualTo(5);
        assertThat(gate.interrupts()).isZero();
        assertThat(List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()))
                .containsExactly(true, false, true);
        assertThat(pool.toString()).contains("terminated, threads=0");
    }

    @Test
    void shutdownNowInterruptsTheRunningAndReturnsTheQueuedInOrder() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 2, 2);
        Gate running = rig.occupy(pool, 2);
        List<Gate> queued = List.of(stage.gate(), stage.gate());
        queued.forEach(pool::execute);
        assertThat(pool.shutdownNow()).containsExactlyElementsOf(queued);
        assertThat(pool.isTerminated()).isFalse();
        running.open();
        assertTerminates(pool);
        assertThat(running.interrupts()).isEqualTo(2);
        assertThat(queued).allMatch(task -> task.arrivals() == 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void anIdlePoolTerminatesOnceWithoutWaitingForItsKeepAlive(int threads) {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(3).coreThreads(threads));
        AtomicInteger terminations = new AtomicInteger();
        Pool.behind(pool).onTermination(terminations::incrementAndGet);
        pool.prestartAllCoreThreads();
        stage.settle();
        pool.shutdown();
        stage.settle();
        assertThat(pool.isTerminated()).isTrue();
        pool.shutdown();
        assertThat(pool.shutdownNow()).isEmpty();
        assertThat(pool.prestartCoreThread()).isFalse();
        assertThat(terminations).hasValue(1);
    }

    @Test
    void awaitTerminationCanBeInterrupted() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> pool.awaitTermination(PATIENCE_SECONDS, SECONDS))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void prestartingStopsAtTheCoreSize() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(5).coreThreads(3));
        assertThat(pool.prestartCoreThread()).isTrue();
        assertThat(pool.prestartAllCoreThreads()).isEqualTo(2);
        assertThat(pool.prestartCoreThread()).isFalse();
        assertThat(rig.workers).hasSize(3).allMatch(Thread::isAlive);
    }

    @Test
    void countersFollowTheTasks() {
        ElasticExecutor pool = rig.staged(kind, 3, 2);
        Gate gate = rig.occupy(pool, 3);
        submitMany(pool, 2, NOTHING);
        assertThat(pool.getName()).isEqualTo(rig.name);
        assertThat(pool.getActiveCount()).isEqualTo(3);
        assertThat(pool.getTaskCount()).isEqualTo(5);
        assertThat(pool.getCompletedTaskCount()).isZero();
        assertThat(Rig.busyThreads(pool)).containsExactlyInAnyOrderElementsOf(rig.workers);
        rig.open(gate);
        assertThat(Rig.busyThreads(pool)).isEmpty();
        assertThat(pool.getActiveCount()).isZero();
        stage.advance(Rig.ALIVE);
        assertThat(pool.getTaskCount()).isEqualTo(5);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(5);
        assertThat(pool.getPoolSize()).isZero();
        assertThat(pool.getLargestPoolSize()).isEqualTo(3);
    }

    @Test
    void aNewFactoryMakesTheNextThread() throws Exception {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        rig.occupy(pool, 1);
        ThreadFactory renaming = worker -> {
            Thread thread = rig.newWorker(worker);
            thread.setName("renamed");
            return thread;
        };
        pool.setThreadFactory(renaming);
        assertThat(pool.getThreadFactory()).isSameAs(renaming);
        assertThat(Rig.resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo("renamed");
    }

    @Test
    void aNewHandlerGetsTheRefusedTaskAndThePool() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        List<Object> seen = new ArrayList<>();
        RejectedExecutionHandler handler = (task, refuser) -> seen.addAll(List.of(task, refuser));
        pool.setRejectedExecutionHandler(handler);
        rig.occupy(pool, 1);
        pool.execute(NOTHING);
        assertThat(pool.getRejectedExecutionHandler()).isSameAs(handler);
        assertThat(seen).containsExactly(NOTHING, pool);
    }

    @Test
    void aNewKeepAliveReachesWorkersThatAreAlreadyIdle() {
        ElasticExecutor pool = rig.staged(kind, 2, 0);
        rig.warm(pool, 2);
        pool.setKeepAliveTime(60, SECONDS);
        assertThat(pool.getKeepAliveTime(MILLISECONDS)).isEqualTo(60_000);
        stage.advance(Duration.ofSeconds(10));
        assertThat(pool.getPoolSize()).isEqualTo(2);
        pool.setKeepAliveTime(5, SECONDS);
        stage.settle();
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void coreThreadsExpireOnceTheCoreIsLoweredOrMayTimeOut() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(3).coreThreads(3));
        rig.warm(pool, 3);
        pool.setCorePoolSize(2);
        stage.advance(Rig.ALIVE);
        assertThat(pool.getPoolSize()).isEqualTo(2);
        assertThat(pool.allowsCoreThreadTimeOut()).isFalse();
        pool.allowCoreThreadTimeOut(true);
        stage.advance(Rig.ALIVE);
        assertThat(pool.allowsCoreThreadTimeOut()).isTrue();
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void aLowerMaximumRetiresIdleWorkersAtOnce() {
        ElasticExecutor pool = rig.staged(kind, 6, 0);
        rig.warm(pool, 6);
        pool.setMaximumPoolSize(2);
        stage.settle();
        assertThat(rig.workers).filteredOn(Thread::isAlive).hasSize(2);
    }

    @Test
    void shrinkingThreadsAndQueueLosesNoAcceptedTask() {
        ElasticExecutor pool = rig.staged(kind, 4, 4);
        Gate running = rig.occupy(pool, 4);
        Gate queued = stage.gate();
        submitMany(pool, 4, queued);
        Pool.behind(pool).change(draft -> {
            draft.threads = 1;
            draft.queues = 0;
        });
        assertRefused(pool, RefusalReason.FULL);
        rig.open(running);
        assertThat(running.interrupts()).isZero();
        assertThat(queued.arrivals()).isOne();
        rig.open(queued);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(8);
    }

    @Test
    void aBadValueForASetterChangesNothing() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(4).coreThreads(2));
        pool.allowCoreThreadTimeOut(true);
        PoolSpec before = Pool.behind(pool).spec();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.setMaximumPoolSize(0))
                .withMessageContaining(" threads=0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.setCorePoolSize(-1))
                .withMessageContaining("corethreads=-1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.setKeepAliveTime(-1, SECONDS))
                .withMessageContaining("alive=-1000");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.setKeepAliveTime(0, SECONDS))
                .withMessageContaining("while core threads may time out");
        assertThat(Pool.behind(pool).spec()).isSameAs(before);
    }

    @Test
    void aFailedTaskIsLoggedOnceWithThePoolsName() {
        ElasticExecutor pool = rig.staged(kind, 1, 5);
        RuntimeException executed = new IllegalStateException("execute");
        Error submitted = new AssertionError("submit(Runnable)");
        Exception called = new Exception("submit(Callable)");
        pool.execute(() -> {
            throw executed;
        });
        Future<?> ofRunnable = pool.submit((Runnable) () -> {
            throw submitted;
        });
        Future<?> ofCallable = pool.submit(() -> {
            throw called;
        });
        stage.settle();
        assertThatThrownBy(() -> Rig.resultOf(ofRunnable)).cause().isSameAs(submitted);
        assertThatThrownBy(() -> Rig.resultOf(ofCallable)).cause().isSameAs(called);
        assertThat(rig.failures).extracting(Rig.Failure::cause).containsExactly(executed, submitted, called);
        assertThat(rig.failures)
                .extracting(Rig.Failure::message)
                .containsOnly("Pool " + rig.name + " ran a task that failed");
    }

    @Test
    void aTaskThatFailsAfterItsCancellationIsNotLogged() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        Gate gate = stage.gate();
        Future<?> future = pool.submit(() -> {
            gate.run();
            throw new InterruptedException();
        });
        gate.awaitArrivals(1);
        future.cancel(true);
        rig.open(gate);
        assertThat(pool.getCompletedTaskCount()).isOne();
        assertThat(rig.failures).isEmpty();
    }

    @Test
    void aLoggerThatThrowsCostsNoWorker() {
        ElasticExecutor pool = rig.staged(rig.builder(kind).threads(1).queues(1).failureLogger((message, cause) -> {
            throw new AssertionError("broken logger");
        }));
        submitMany(pool, 2, () -> Integer.parseInt("x"));
        stage.settle();
        assertThat(pool.getCompletedTaskCount()).isEqualTo(2);
        assertThat(rig.workers).singleElement().matches(Thread::isAlive);
    }
}

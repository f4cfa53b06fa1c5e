package dev.elasticpool.internal.engine;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine when threads or memory run short at an awkward moment. */
class ShortageTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Test
    void aRefusalForWantOfAThreadLeavesNothingInTheQueue() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 10, 1);
        rig.occupy(pool, 1);
        pool.setThreadFactory(worker -> null);
        pool.execute(NOTHING);
        stage.settle();
        List<WeakReference<Object>> nodes = new ArrayList<>();
        Thread submitter = Thread.currentThread();
        pool.setThreadFactory(worker -> {
            if (Thread.currentThread() == submitter) {
                nodes.add(new WeakReference<>(
                        Rig.engine(pool).queue().unclaimed(2).get(1)));
            }
            return null;
        });
        assertRefused(pool, RefusalReason.NO_THREAD);
        pool.setThreadFactory(worker -> null);
        assertRefused(pool, RefusalReason.NO_THREAD);
        eventually(() -> {
            System.gc();
            assertThat(nodes).singleElement().matches(node -> node.get() == null);
        });
    }

    @Test
    void anotherStartThatIsStillUndecidedIsNoRoomToWait() {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 10, 5);
        Gate starting = stage.gate();
        pool.setThreadFactory(worker -> {
            starting.run();
            return null;
        });
        rig.submitInBackground(pool, NOTHING);
        starting.awaitArrivals(1);
        pool.setThreadFactory(worker -> null);
        assertRefused(pool, RefusalReason.NO_THREAD);
    }

    @Test
    void aWorkerThatCannotSetItselfUpLosesNoTask() {
        AtomicBoolean heapFull = new AtomicBoolean(true);
        List<Throwable> reported = new CopyOnWriteArrayList<>();
        EngineHost host = new EngineHost() {
            @Override
            public void startThread(Runnable worker, boolean virtual) {
                rig.newWorker(worker).start();
            }

            @Override
            public void workerStarted(boolean virtual) {
                if (heapFull.get()) {
                    throw new OutOfMemoryError();
                }
            }

            @Override
            public void run(Runnable task, long submittedAt) {
                task.run();
            }

            @Override
            public void workerFailed(Throwable cause) {
                reported.add(cause);
            }

            @Override
            public void terminated() {}
        };
        Engine engine = new Engine(PoolSpec.defaults(PoolKind.EAGER), Integer.MAX_VALUE, host, stage);
        AtomicInteger runs = new AtomicInteger();
        assertThat(engine.submit(runs::incrementAndGet)).isNull();
        engine.shutdown();
        stage.settle();
        assertThat(reported).singleElement().isInstanceOf(OutOfMemoryError.class);
        assertThat(runs).hasValue(0);
        assertThat(engine.roster().workers()).isEmpty();

        heapFull.set(false);
        engine.replenish();
        stage.settle();
        assertThat(runs).hasValue(1);
        assertThat(Counts.isTerminated(engine.counts())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFactoryThatStartsItsOwnThreadLeavesTheCountsRight(boolean threadIsFirst) {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, 1, 0);
        Gate delay = stage.gate();
        if (threadIsFirst) {
            delay.open();
        }
        pool.setThreadFactory(worker -> {
            pool.setThreadFactory(retried -> null);
            Thread thread = rig.newWorker(() -> {
                delay.run();
                worker.run();
            });
            thread.start();
            stage.settle();
            return thread;
        });
        AtomicInteger runs = new AtomicInteger();
        assertThat(Rig.accepts(pool, runs::incrementAndGet)).isEqualTo(threadIsFirst);
        rig.open(delay);
        assertThat(runs).hasValue(threadIsFirst ? 1 : 0);
        assertThat(pool.getPoolSize())
                .isEqualTo(rig.workers.stream().filter(Thread::isAlive).count());
        assertThat(pool.isShutdown()).isFalse();
    }
}

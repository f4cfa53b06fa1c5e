package dev.elasticpool.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Races within one wake-up. It makes no call of the platform, so these hold the waker at the idle stack instead. */
class HandOverRaceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;
    private final AtomicReference<Gate> beforeLook = new AtomicReference<>();
    private final AtomicReference<Gate> beforePop = new AtomicReference<>();
    private final AtomicReference<Gate> afterPop = new AtomicReference<>();

    private final class HoldingStack extends ConcurrentLinkedDeque<Worker> {
        @Override
        public boolean isEmpty() {
            pass(beforeLook);
            return super.isEmpty();
        }

        @Override
        public Worker pollFirst() {
            pass(beforePop);
            Worker worker = super.pollFirst();
            pass(afterPop);
            return worker;
        }

        private static void pass(AtomicReference<Gate> trap) {
            Optional.ofNullable(trap.getAndSet(null)).ifPresent(Gate::run);
        }
    }

    private ElasticExecutor poolWithIdle(int threads) throws ReflectiveOperationException {
        ElasticExecutor pool = rig.staged(PoolKind.EAGER, threads, 0);
        Field idle = Engine.class.getDeclaredField("idle");
        idle.setAccessible(true);
        idle.set(Rig.engine(pool), new HoldingStack());
        rig.warm(pool, threads);
        return pool;
    }

    /** Holds the next thread that comes to the trap. */
    private Gate set(AtomicReference<Gate> trap) {
        Gate gate = stage.gate();
        trap.set(gate);
        return gate;
    }

    @Test
    void aWakerThatFindsTheStackEmptyLooksAgainForThoseWhoTrustedIt() throws Exception {
        ElasticExecutor pool = poolWithIdle(1);
        Gate counted = set(beforePop);
        Gate foundNobody = set(afterPop);
        Gate first = stage.gate();
        rig.submitInBackground(pool, first);
        counted.awaitArrivals(1);
        stage.advance(Rig.ALIVE); // The worker leaves the stack by itself, and finds the task.
        first.awaitArrivals(1);
        rig.open(counted);
        Gate taskEnded = rig.trapWorker(Point.CLOCK);
        Gate goingIdle = rig.trapWorker(Point.CLOCK);
        taskEnded.open();
        rig.open(first);

        Gate second = stage.gate();
        pool.execute(second); // Finds no idle worker.
        rig.open(goingIdle); // Trusts the first submitter's search.
        assertThat(second.arrivals()).isZero();
        rig.open(foundNobody);
        assertThat(second.arrivals()).isOne();
    }

    @Test
    void ofTwoSubmittersThatSawRoomForOneSearcherOneWakesIt() throws Exception {
        ElasticExecutor pool = poolWithIdle(3);
        List<Gate> woken = rig.trapWorkers(Point.RESUME, 3);
        pool.execute(Rig.NOTHING);
        Gate sawRoom = set(beforeLook);
        rig.submitInBackground(pool, Rig.NOTHING);
        sawRoom.awaitArrivals(1);
        pool.execute(Rig.NOTHING);
        rig.open(sawRoom);
        assertThat(woken).extracting(Gate::arrivals).containsExactly(1, 1, 0);
    }
}

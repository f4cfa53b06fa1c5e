package dev.elasticpool.internal.gate;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.dubbo.remoting.exchange.Request;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the gate of a pool with one thread tells a call that it refuses, and what a call that waited leaves behind. */
class GateUpkeepTest {
    private static final int QUEUES = 4;

    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;
    private final MethodShare method = new MethodShare("m", new Cap(), 0);
    private ElasticExecutor executor;
    private Pool pool;
    private Gate gate;

    @BeforeEach
    void start() {
        executor = rig.staged(PoolKind.EAGER, 1, QUEUES);
        pool = Pool.behind(executor);
        gate = pool.openGate(Probe.TRANSPORT);
        gate.setFair(true);
    }

    private Probe call(String caller, Runnable handler) {
        return new Probe(pool, method, caller, Priority.NORMAL, handler).timeout(60_000_000_000L);
    }

    private Probe send(Probe call) {
        call.send();
        stage.settle();
        return call;
    }

    private Stage.Gate takeTheThread() {
        Stage.Gate holder = stage.gate();
        send(call("holder", holder));
        return holder;
    }

    @Test
    void aCallThatIsRefusedOrGivesWayHearsWhy() {
        takeTheThread();
        Probe newest = null;
        for (int i = 0; i < QUEUES; i++) {
            newest = send(call("heavy", NOTHING));
        }

        assertThat(send(call("heavy", NOTHING)).reason).isEqualTo(RefusalReason.NO_SHARE);
        assertThat(send(call("quiet", NOTHING)).outcome).isNull();
        assertThat(newest.reason).isEqualTo(RefusalReason.NO_SHARE);
    }

    @Test
    void aTaskThatWasRefusedBeforeItWasDecodedDoesNotRunThoughAThreadIsFree() {
        Probe call = call("app", NOTHING);
        Runnable request = call.new Request();

        gate.intake.refuseOnceDecoded(request, request, new Refusal(RefusalReason.HEAP_SHORT, pool.load()));
        stage.settle();

        assertThat(call.reason).isEqualTo(RefusalReason.HEAP_SHORT);
    }

    @Test
    void aRefusedTaskThatTheAnswerersCannotTakeDoesNotKeepThePoolAlive() {
        gate.handOver.answerers.engine.shutdown();

        assertThat(gate.intake.refuseOnceDecoded(NOTHING, NOTHING, new Refusal(RefusalReason.FULL, pool.load())))
                .isFalse();
        executor.shutdown();
        stage.settle();
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void aCallThatKeptItsThreadGivesTheSpareOneBackAndKeepsItsInterrupt() {
        Stage.Gate holder = takeTheThread();
        AtomicBoolean interrupted = new AtomicBoolean();
        Probe call = new Probe(pool, method, "app", Priority.NORMAL, () -> interrupted.set(Thread.interrupted())) {
            @Override
            void decode() {
                Thread.currentThread().interrupt();
            }
        };
        call.keepsThread = true;
        call.send();
        Rig.eventually(() -> assertThat(gate.someWaiting(2)).containsExactly(call));
        assertThat(gate.spareThreads()).isEqualTo(Gate.SPARE_THREADS + 1);

        holder.open();

        Rig.eventually(() -> assertThat(interrupted).isTrue());
        assertThat(gate.spareThreads()).isEqualTo(Gate.SPARE_THREADS);
    }

    @Test
    void aFutureThatCompletesPassesItsPlaceOnWithoutWaitingForATick() {
        method.cap.most = 1;
        Probe future = new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            void pending() {}
        };
        future.async = true;
        send(future);
        Probe waiter = send(call("app", NOTHING));
        assertThat(waiter.outcome).isNull();

        gate.complete(future);
        stage.settle();

        assertThat(waiter.outcome).isEqualTo(Probe.End.RAN);
    }

    @Test
    void aSlotAboveALoweredBoundIsNotPassedOn() {
        gate.setFair(false);
        executor.setMaximumPoolSize(2);
        Stage.Gate first = takeTheThread();
        takeTheThread();
        Probe waiter = send(call("app", NOTHING));

        executor.setMaximumPoolSize(1);
        rig.open(first);

        assertThat(waiter.outcome).isNull();
    }

    @Test
    void theKeeperMaySleepOnceNoCallWaits() {
        Stage.Gate holder = takeTheThread();
        send(call("app", NOTHING));
        assertThat(gate.tick()).isEqualTo(Gate.TICK_NANOS);

        rig.open(holder);

        assertThat(gate.tick()).isGreaterThan(Gate.TICK_NANOS);
    }
}

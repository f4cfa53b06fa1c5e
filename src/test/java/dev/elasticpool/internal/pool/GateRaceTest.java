package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Probe.Outcome.RAN;
import static dev.elasticpool.internal.pool.Probe.Outcome.SHED;
import static dev.elasticpool.internal.pool.Probe.Outcome.STOPPED;
import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.calls.Cap;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Priority;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Races at the {@link Gate} of a pool with one thread. Every test ends by checking that each call had one outcome. */
class GateRaceTest {
    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private final Rig rig = new Rig();
    private final Stage stage = rig.stage;
    private final MethodShare method = new MethodShare("m", new Cap());
    private final List<Probe> calls = new ArrayList<>();
    private final AtomicBoolean outOfThreads = new AtomicBoolean();
    private ElasticExecutor executor;
    private Pool pool;

    @BeforeEach
    void start() {
        executor = rig.staged(rig.builder(PoolKind.EAGER).threads(1).queues(8).threadFactory(worker -> {
            if (outOfThreads.get()) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            return rig.newWorker(worker);
        }));
        pool = Pool.behind(executor);
        setOn(true);
    }

    @AfterEach
    void eachCallHadOneOutcome() throws InterruptedException {
        rig.close();
        assertThat(calls).allSatisfy(call -> assertThat(call.outcomes).hasValue(1));
    }

    private void setOn(boolean on) {
        pool.gate().setOn(on);
        stage.settle();
    }

    private Probe send(Probe call) {
        calls.add(call.timeout(TIMEOUT.toNanos()).send());
        stage.settle();
        return call;
    }

    private Probe send(Runnable handler) {
        return send(new Probe(pool, method, "app", Priority.NORMAL, handler));
    }

    /** Sends a call that runs {@code step} between its decision and its hand-over. */
    private Probe sendWithHandOver(Runnable step) {
        return send(new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            protected boolean decided() {
                step.run();
                return super.decided();
            }
        });
    }

    private Stage.Gate takeTheThread() {
        Stage.Gate holder = stage.gate();
        send(holder);
        assertThat(holder.arrivals()).isOne();
        return holder;
    }

    /** Leaves a call just short of parking: it has found no slot, and the scheduler has not yet been offered it. */
    private Stage.Gate sendAndHoldBeforeTheOffer() {
        AtomicInteger readings = new AtomicInteger();
        Stage.Gate held =
                stage.trap(Point.CLOCK, thread -> rig.workers.contains(thread) && readings.incrementAndGet() == 3);
        send(NOTHING);
        assertThat(held.arrivals()).isOne();
        assertThat(pool.load().waiting).as("parked").isOne();
        assertThat(pool.gate().waitingCalls()).isEmpty();
        return held;
    }

    private Probe last() {
        return calls.get(calls.size() - 1);
    }

    @Test
    void aSlotThatFreesJustBeforeACallParksIsUsed() {
        Stage.Gate holder = takeTheThread();
        Stage.Gate parker = sendAndHoldBeforeTheOffer();
        rig.open(holder);
        rig.open(parker);

        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aCallThatParksAsTheGateGoesOffRunsInItsTurn() {
        Stage.Gate holder = takeTheThread();
        Stage.Gate parker = sendAndHoldBeforeTheOffer();
        setOn(false);
        rig.open(parker);

        assertThat(last().outcome).isNull();
        rig.open(holder);
        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aCallThatParksAsThePoolStopsIsFailed() {
        takeTheThread();
        Stage.Gate parker = sendAndHoldBeforeTheOffer();
        executor.shutdownNow();
        rig.open(parker);

        assertThat(last().outcome).isEqualTo(STOPPED);
    }

    @Test
    void aCallThatParksAsTheKeeperStopsTickingStillExpires() {
        takeTheThread();
        send(NOTHING).cancelled = true;
        stage.advance(Duration.ofMillis(100));
        assertThat(last().outcome).isEqualTo(SHED);
        Stage.Gate keeper = stage.trap(Point.PARK, thread -> thread.getName().endsWith("-keeper"));
        stage.advance(Duration.ofMillis(10));
        assertThat(keeper.arrivals()).isOne();
        send(NOTHING);
        rig.open(keeper);
        stage.advance(TIMEOUT.minusMillis(20));

        assertThat(last().outcome).isEqualTo(SHED);
    }

    @Test
    void aPoolThatIsShutDownOutlastsACallThatOnlyATickCanStart() {
        method.cap.most = 0;
        send(NOTHING);
        executor.shutdown();
        stage.settle();

        assertThat(executor.isTerminated()).isFalse();
        method.cap.most = 1;
        stage.advance(Duration.ofMillis(10));
        assertThat(last().outcome).isEqualTo(RAN);
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void aCallThatIsHandedOverAfterShutdownRuns() {
        takeTheThread();
        Stage.Gate handOver = stage.gate();
        sendWithHandOver(handOver);
        executor.setMaximumPoolSize(2);
        stage.advance(Duration.ofMillis(10));
        handOver.awaitArrivals(1);
        executor.shutdown();
        rig.open(handOver);

        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aCallThatIsHandedOverAfterShutdownNowIsFailed() {
        Stage.Gate holder = takeTheThread();
        Stage.Gate handOver = stage.gate();
        sendWithHandOver(handOver);
        rig.open(holder);
        executor.shutdownNow();
        rig.open(handOver);

        assertThat(last().outcome).isEqualTo(STOPPED);
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void aCancelledCallThatHasJustGotItsTurnIsNotAlsoShed() {
        Stage.Gate holder = takeTheThread();
        Stage.Gate asking = stage.gate();
        send(new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            protected boolean isCancelled() {
                asking.run();
                return true;
            }
        });
        stage.advance(Duration.ofMillis(100));
        asking.awaitArrivals(1);
        rig.open(holder);
        rig.open(asking);

        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aTaskThatIsHandedOverAsThePoolStopsIsReturnedAndNotRunByItsSubmitter() throws Exception {
        AtomicInteger readings = new AtomicInteger();
        Stage.Gate handOver = stage.trap(
                Point.CLOCK, thread -> thread.getName().endsWith("-caller") && readings.incrementAndGet() == 3);
        AtomicInteger runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        Future<Boolean> accepted = rig.submitInBackground(executor, task);
        handOver.awaitArrivals(1);
        List<Runnable> returned = executor.shutdownNow();
        rig.open(handOver);

        assertThat(Rig.resultOf(accepted)).isTrue();
        assertThat(returned).containsExactly(task);
        assertThat(runs).hasValue(0);
    }

    @Test
    void switchingOffAndOnAgainKeepsTheLimitAndTheOrder() {
        Stage.Gate holder = takeTheThread();
        List<Integer> order = new CopyOnWriteArrayList<>();
        send(() -> order.add(1));
        stage.advance(Duration.ofMillis(1));
        executor.execute(() -> order.add(2));
        stage.advance(Duration.ofMillis(1));
        send(() -> order.add(3));
        setOn(false);
        setOn(true);

        assertThat(order).isEmpty();
        assertThat(executor.getQueue().size()).isEqualTo(3);
        rig.open(holder);
        assertThat(order).containsExactlyInAnyOrder(1, 2, 3).containsSubsequence(1, 3);
    }

    @Test
    void aHandlerFromBeforeTheSwitchCountsAgainstTheLimit() {
        setOn(false);
        Stage.Gate holder = takeTheThread();
        setOn(true);
        send(NOTHING);

        assertThat(last().outcome).isNull();
        rig.open(holder);
        stage.advance(Duration.ofMillis(10));
        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aHandOverThatFailsCostsNoOtherCall() {
        Stage.Gate holder = takeTheThread();
        Probe failing = sendWithHandOver(() -> {
            throw new OutOfMemoryError("Java heap space");
        });
        stage.advance(Duration.ofMillis(1));
        send(NOTHING);
        setOn(false);
        rig.open(holder);

        assertThat(List.of(failing.outcome, last().outcome)).containsExactly(STOPPED, RAN);
        assertThat(rig.failures).hasSize(1);
    }

    @Test
    void aCallThatFailsAsItResumesGivesBackItsSlot() {
        Stage.Gate holder = takeTheThread();
        Probe failing = send(new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            public void run() {
                throw new OutOfMemoryError("Java heap space");
            }
        });
        send(NOTHING);
        rig.open(holder);

        assertThat(List.of(failing.outcome, last().outcome)).containsExactly(STOPPED, RAN);
    }

    @Test
    void aCallThatTheSchedulerFailsToTakeDoesNotKeepThePoolAlive() {
        Stage.Gate holder = takeTheThread();
        assertThatThrownBy(() -> pool.gate().park(new Probe(pool, method, "app", null, NOTHING)))
                .isInstanceOf(NullPointerException.class);
        executor.shutdown();
        rig.open(holder);

        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void callsExpireEvenIfAskingAboutTheirCallersFails() {
        takeTheThread();
        send(new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            protected boolean isCancelled() {
                throw new IllegalStateException("The stream is in pieces");
            }
        });
        stage.advance(TIMEOUT.minusMillis(20));

        assertThat(last().outcome).isEqualTo(SHED);
    }

    @Test
    void aCallThatIsShedWhileNoThreadCanStartIsToldOnceOneCan() {
        takeTheThread();
        send(NOTHING);
        Probe first = last();
        stage.advance(Duration.ofMillis(1));
        send(NOTHING);
        // Transport tasks that hang take the idle spare threads.
        Stage.Gate streams = stage.gate();
        outOfThreads.set(true);
        for (int idle = Counts.workers(pool.engine.counts()) - 1; idle > 0; idle--) {
            assertThat(pool.admit(streams, true)).isNull();
        }
        stage.advance(TIMEOUT);

        assertThat(first.outcome).isNull();
        outOfThreads.set(false);
        stage.advance(Duration.ofNanos(Supervisor.RETRY_NANOS));
        assertThat(List.of(first.outcome, last().outcome)).containsOnly(SHED);
    }

    @Test
    void aCallThatKeepsItsThreadIsFreedByShutdownNow() {
        takeTheThread();
        CompletableFuture<Void> told = new CompletableFuture<>();
        Probe call = new Probe(pool, method, "app", Priority.NORMAL, NOTHING) {
            @Override
            protected boolean decided() {
                told.complete(null);
                return super.decided();
            }
        };
        calls.add(call);
        pool.admit(() -> pool.gate().parkAndWait(call, told), true);
        Rig.eventually(() -> assertThat(pool.gate().waitingCalls()).containsExactly(call));
        executor.shutdownNow();

        assertThat(call.outcome).isEqualTo(STOPPED);
    }

    @Test
    void gettersShowHandlersAndWaitingCallsAndNoSpareThread() {
        Stage.Gate holder = takeTheThread();
        for (int i = 0; i < 10; i++) {
            send(NOTHING);
        }

        assertThat(List.of(
                        executor.getActiveCount(),
                        executor.getPoolSize(),
                        executor.getLargestPoolSize(),
                        executor.getQueue().size(),
                        executor.getQueue().remainingCapacity()))
                .containsExactly(1, 1, 1, 8, 0);
        rig.open(holder);
        assertThat(executor.getActiveCount() + executor.getQueue().size()).isZero();
        assertThat(executor.getCompletedTaskCount()).isEqualTo(9);
        assertThat(pool.totals().refused.sum()).isEqualTo(2);
    }
}

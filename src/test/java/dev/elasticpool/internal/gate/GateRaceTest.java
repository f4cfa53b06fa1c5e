package dev.elasticpool.internal.gate;

import static dev.elasticpool.internal.gate.Probe.End.RAN;
import static dev.elasticpool.internal.gate.Probe.End.SHED;
import static dev.elasticpool.internal.gate.Probe.End.STOPPED;
import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.PoolStatistics;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Races at the {@link Gate} of a pool with one thread. Every test ends by checking that each call had one outcome. */
class GateRaceTest {
    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private final Rig rig = new Rig();
    private final Stage stage = rig.stage;
    private final MethodShare method = new MethodShare("m", new Cap(), 0);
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
        pool.openGate(Probe.TRANSPORT);
        setFair(true);
    }

    @AfterEach
    void eachCallHadOneOutcome() throws InterruptedException {
        rig.close();
        assertThat(calls).allSatisfy(call -> assertThat(call.outcomes).hasValue(1));
    }

    private void setFair(boolean fair) {
        pool.gate().setFair(fair);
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

    /** Holds the next thread that has decided a call as it is about to hand it to the engine, which reads the clock. */
    private Stage.Gate trapHandOver(Predicate<Thread> catches) {
        return stage.trap(Point.CLOCK, thread -> catches.test(thread) && isIn("submitOwed"));
    }

    private static boolean isIn(String method) {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals(method)));
    }

    private static boolean isKeeper(Thread thread) {
        return thread.getName().endsWith("-keeper");
    }

    private Stage.Gate takeTheThread() {
        Stage.Gate holder = stage.gate();
        send(holder);
        assertThat(holder.arrivals()).isOne();
        return holder;
    }

    /** Leaves a call just short of waiting: it has found no slot, and has not asked again with its weight. */
    private Stage.Gate sendAndHoldBeforeTheOffer() {
        Stage.Gate held = stage.trap(Point.CLOCK, thread -> isIn("offer"));
        send(NOTHING);
        assertThat(held.arrivals()).isOne();
        assertThat(Gates.waiting(executor)).isZero();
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
        setFair(false);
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
        Stage.Gate handOver = trapHandOver(GateRaceTest::isKeeper);
        send(NOTHING);
        executor.setMaximumPoolSize(2);
        stage.advance(Duration.ofMillis(10));
        handOver.awaitArrivals(1);
        executor.shutdown();
        rig.open(handOver);

        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aCallThatIsHandedOverAfterShutdownNowIsFailed() {
        takeTheThread();
        Stage.Gate handOver = trapHandOver(GateRaceTest::isKeeper);
        send(NOTHING);
        executor.setMaximumPoolSize(2);
        stage.advance(Duration.ofMillis(10));
        handOver.awaitArrivals(1);
        executor.shutdownNow();
        stage.openAll();
        stage.settle();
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
                if (isKeeper(Thread.currentThread())) {
                    asking.run();
                    return true;
                }
                return false;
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
        Stage.Gate handOver = trapHandOver(thread -> thread.getName().endsWith("-caller"));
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
        setFair(false);
        setFair(true);

        assertThat(order).isEmpty();
        assertThat(executor.getQueue().size()).isEqualTo(3);
        rig.open(holder);
        assertThat(order).containsExactlyInAnyOrder(1, 2, 3).containsSubsequence(1, 3);
    }

    @Test
    void aHandlerFromBeforeTheSwitchCountsAgainstTheLimit() {
        setFair(false);
        Stage.Gate holder = takeTheThread();
        setFair(true);
        send(NOTHING);

        assertThat(last().outcome).isNull();
        rig.open(holder);
        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void aHandOverThatFailsIsTriedAgainAndCostsNoCall() {
        takeTheThread();
        Probe failing = send(NOTHING);
        send(NOTHING);
        stage.failOnce(Point.CLOCK, thread -> isIn("submitOwed"));
        executor.setMaximumPoolSize(3);
        stage.advance(Duration.ofMillis(10));
        stage.advance(Duration.ofMillis(10));
        assertThat(List.of(failing.outcome, last().outcome)).containsOnly(RAN);
        assertThat(rig.failures).hasSize(1);
        executor.shutdown();
        stage.openAll();
        stage.settle();
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void theThreadThatGivesBackASlotRunsTheNextCallWithoutAnInterruptThatWasLeft() {
        Stage.Gate holder = stage.gate();
        send(() -> {
            holder.run();
            Thread.currentThread().interrupt();
        });
        List<Object> seen = new CopyOnWriteArrayList<>();
        send(() -> seen.addAll(List.of(Thread.currentThread(), Thread.interrupted())));
        rig.open(holder);
        assertThat(seen).containsExactly(holder.awaitArrivals(1), false);
    }

    @Test
    void aCallThatIsCancelledAsItGetsItsTurnIsNotRun() {
        Stage.Gate holder = takeTheThread();
        Probe cancelled = send(NOTHING);
        send(NOTHING);
        cancelled.cancelled = true;
        rig.open(holder);
        assertThat(List.of(cancelled.outcome, last().outcome)).containsExactly(SHED, RAN);
    }

    @Test
    void aWaitingCallIsAnsweredOrRunWhileEverySpareThreadIsStuck() {
        executor.setMaximumPoolSize(2);
        setFair(false);
        takeTheThread();
        Stage.Gate holder = takeTheThread();
        Probe late = send(NOTHING);
        stage.advance(TIMEOUT.dividedBy(2));
        send(NOTHING);
        Stage.Gate decoding = stage.gate();
        for (int i = 0; i < 20; i++) {
            executor.execute((Probe.Frame) decoding::run);
        }
        stage.advance(TIMEOUT.dividedBy(2));
        assertThat(decoding.arrivals()).isEqualTo(Gate.SPARE_THREADS);
        assertThat(late.outcome).isEqualTo(SHED);
        rig.open(holder);
        assertThat(last().outcome).isEqualTo(RAN);
    }

    @Test
    void withOneThreadACallThatIsSlowToDecodeIsNotOvertaken() {
        Stage.Gate decoding = stage.gate();
        List<Integer> order = new CopyOnWriteArrayList<>();
        send(new Probe(pool, method, "app", Priority.NORMAL, () -> order.add(1)) {
            @Override
            void decode() {
                decoding.run();
            }
        });
        stage.advance(Duration.ofMillis(1));
        send(() -> order.add(2));
        assertThat(order).isEmpty();
        rig.open(decoding);
        assertThat(order).containsExactly(1, 2);
    }

    @Test
    void tasksFromBeforeThePoolHadAGateCountAgainstItsLimit() {
        ElasticExecutor own = rig.staged(PoolKind.EAGER, 2, 10);
        Stage.Gate early = rig.occupy(own, 2);
        Stage.Gate queued = stage.gate();
        Rig.submitMany(own, 3, queued);
        Pool.behind(own).openGate(Probe.TRANSPORT);
        stage.advance(Duration.ofMillis(10));
        assertThat(queued.arrivals()).isZero();
        rig.open(early);
        stage.advance(Duration.ofMillis(10));
        assertThat(queued.arrivals()).isEqualTo(2);
        rig.open(queued);
        assertThat(queued.arrivals()).isEqualTo(3);
    }

    @Test
    void aShedCallIsCompletedButHasNoRunTime() {
        Stage.Gate holder = takeTheThread();
        send(NOTHING);
        stage.advance(TIMEOUT);
        rig.open(holder);
        PoolStatistics figures = executor.getStatistics();
        assertThat(figures.shed()).isOne();
        assertThat(figures.completed()).isEqualTo(2);
        assertThat(figures.totalRunTime()).isEqualTo(TIMEOUT);
        assertThat(figures.totalQueueWait()).isEqualTo(TIMEOUT);
    }

    @Test
    void aTaskCanClaimItsWaitOnceAndOtherThreadsNever() throws Exception {
        for (int i = 0; i < 2; i++) {
            stage.advance(Duration.ofMillis(1));
            long now = stage.nanoTime();
            Future<List<Object>> seen = executor.submit(() -> {
                CurrentTask current = CurrentTask.claim();
                return Arrays.asList(current.gate(), current.submittedAt(), CurrentTask.claim());
            });
            assertThat(Rig.resultOf(seen)).containsExactly(pool.gate(), now, null);
        }
        assertThat(CurrentTask.claim()).isNull();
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
        assertThatThrownBy(() -> pool.gate().offer(new Probe(pool, method, "app", null, NOTHING), null, false))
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
        executor.setMaximumPoolSize(2);
        method.cap.most = 1;
        takeTheThread();
        send(NOTHING);
        Probe first = last();
        stage.advance(Duration.ofMillis(1));
        send(NOTHING);
        // Transport tasks that hang take the idle spare threads.
        Stage.Gate decoding = stage.gate();
        outOfThreads.set(true);
        for (int idle = Counts.workers(Rig.engine(pool).counts()) - 1; idle > 0; idle--) {
            executor.execute((Probe.Frame) decoding::run);
        }
        stage.advance(TIMEOUT);

        assertThat(first.outcome).isNull();
        outOfThreads.set(false);
        stage.advance(Rig.RETRY);
        assertThat(List.of(first.outcome, last().outcome)).containsOnly(SHED);
    }

    @Test
    void aCallThatKeepsItsThreadIsFreedByShutdownNow() {
        takeTheThread();
        Probe call = new Probe(pool, method, "app", Priority.NORMAL, NOTHING);
        call.keepsThread = true;
        calls.add(call.send());
        Rig.eventually(() -> assertThat(pool.gate().someWaiting(2)).containsExactly(call));
        executor.shutdownNow();

        Rig.eventually(() -> assertThat(call.outcome).isEqualTo(STOPPED));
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
        assertThat(executor.getStatistics().refused()).isEqualTo(2);
    }
}

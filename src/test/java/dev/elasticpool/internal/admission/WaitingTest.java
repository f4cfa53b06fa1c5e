package dev.elasticpool.internal.admission;

import static dev.elasticpool.internal.admission.Call.State.REFUSED;
import static dev.elasticpool.internal.admission.Call.State.RUNNING;
import static dev.elasticpool.internal.admission.Call.State.SHED;
import static dev.elasticpool.internal.admission.Call.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.internal.admission.Bench.Job;
import dev.elasticpool.internal.admission.Bench.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who waits, for how long, and who gives way in a full queue. The one thread is taken unless a test says otherwise. */
class WaitingTest {
    private static Bench stuck(int queues) {
        Bench bench = new Bench(1, queues);
        bench.source("holder", "hold").send();
        return bench;
    }

    private static long count(List<Job> jobs, Call.State state) {
        return jobs.stream().filter(job -> job.state() == state).count();
    }

    @Test
    void aThreadThatIsAddedGoesToACallThatWaitsAndNotToANewcomer() {
        Bench bench = stuck(10);
        Job waiter = bench.source("early", "a").send();
        bench.scheduler.setBounds(2, 10, 1000);

        assertThat(bench.source("late", "a").send().state()).isEqualTo(WAITING);
        assertThat(waiter.state()).isEqualTo(Call.State.RUNNING);
    }

    @Test
    void switchingFairSharesOffStartsACallOnTheThreadThatWasKeptBack() {
        Bench bench = new Bench(4, 10).shared();
        List<Job> calls = bench.source("app", "a").send(4);
        assertThat(count(calls, WAITING)).isOne();

        bench.scheduler.setFair(false, bench.now());

        assertThat(count(calls, WAITING)).isZero();
    }

    @Test
    void aSlotThatACallFoundInsideATaskCannotUseGoesToOneThatWaits() {
        Bench bench = new Bench(1, 10);
        Job task = bench.source("app", "task").send();
        Job waiter = bench.source("app", "a").send();
        Source capped = bench.source("app", "capped");
        capped.method.cap.most = 0;

        bench.scheduler.admitInPlaceOf(task, new Job(capped, "app", bench.now()), bench.now());

        assertThat(waiter.state()).isEqualTo(Call.State.RUNNING);
    }

    @Test
    void aCallWhoseTurnComesAfterItsTimeAndBeforeTheNextTickIsShed() {
        Bench bench = new Bench(1, 10);
        Job holder = bench.source("holder", "hold").send();
        Job waiter = bench.source("app", "a").timeout(100).send();
        bench.millis += 100;

        bench.release(holder, false);

        assertThat(waiter.state()).isEqualTo(Call.State.SHED);
    }

    @Test
    void aFullQueueCostsTheHeaviestCallerItsNewestCall() {
        Bench bench = stuck(10);
        List<Job> wide = new ArrayList<>(bench.source("wide", "a").send(2));
        wide.addAll(bench.source("wide", "b").send(4));
        List<Job> narrow = bench.source("narrow", "a").send(4);

        assertThat(bench.source("new", "a").send().state()).isEqualTo(WAITING);
        assertThat(wide).filteredOn(job -> job.state() == REFUSED).containsExactly(wide.get(5));
        assertThat(narrow).allMatch(job -> job.state() == WAITING);
        assertThat(bench.source("wide", "b").send().state()).isEqualTo(REFUSED);
        assertThat(bench.scheduler.waiting()).isEqualTo(10);
    }

    @Test
    void aCallersLongestLaneGivesWayToItsQuietMethod() {
        Bench bench = stuck(10);
        List<Job> heavy = bench.source("app", "heavy").send(10);

        assertThat(bench.source("app", "quiet").send().state()).isEqualTo(WAITING);
        assertThat(count(heavy, REFUSED)).isOne();
    }

    @Test
    void aQueueFullOfBytesCostsTheCallerWithTheMostBytes() {
        Bench bench = stuck(100);
        bench.scheduler.setBounds(1, 100, 1000);
        List<Job> many = bench.source("many", "m").bytes(10).send(20);
        Source large = bench.source("large", "m").bytes(200);
        List<Job> few = large.send(4);

        assertThat(large.send().state()).isEqualTo(REFUSED);
        assertThat(bench.source("new", "m").bytes(50).send().state()).isEqualTo(WAITING);
        assertThat(count(few, REFUSED)).isOne();
        assertThat(many).allMatch(job -> job.state() == WAITING);
        assertThat(bench.scheduler.waitingBytes()).isEqualTo(850);
    }

    @Test
    void lowerPrioritiesGiveWayButNormalKeepsATenthOfTheQueue() {
        Bench bench = stuck(100);
        List<Job> low = bench.source("a", "m").priority(Priority.LOW).send(50);
        List<Job> normal = bench.source("a", "m").send(50);
        Source critical = bench.source("a", "m").priority(Priority.CRITICAL);

        critical.send(50);
        assertThat(List.of(count(low, WAITING), count(normal, WAITING))).containsExactly(0L, 50L);
        critical.send(100);
        assertThat(count(normal, WAITING)).isEqualTo(10);
    }

    @Test
    void anUnsheddableCallIsNeitherEvictedNorShed() {
        Bench bench = new Bench(1, 10);
        bench.source("holder", "hold").taking(5000).send();
        List<Job> kept = bench.source("heavy", "m").timeout(0).taking(1).send(8);
        bench.source("vip", "m")
                .priority(Priority.CRITICAL)
                .timeout(100)
                .taking(1)
                .send(50);
        bench.pass(6000);

        assertThat(kept).allMatch(job -> job.state() == Call.State.FINISHED);
    }

    @Test
    void unsheddableCallsAreRefusedOnArrivalBeforeTheyShutOthersOut() {
        Bench bench = stuck(100);
        List<Job> flood = bench.source("heavy", "m").timeout(0).send(200);

        assertThat(count(flood, WAITING)).isBetween(80L, 99L);
        assertThat(bench.source("quiet", "m").send(5)).allMatch(job -> job.state() == WAITING);
    }

    @Test
    void aQuietCallersUnsheddableCallsGetPlacesInAFullQueue() {
        Bench bench = stuck(100);
        List<Job> heavy = bench.source("heavy", "m").send(100);

        assertThat(bench.source("quiet", "m").timeout(0).send(5)).allMatch(job -> job.state() == WAITING);
        assertThat(count(heavy, REFUSED)).isEqualTo(5);
    }

    @Test
    void loweringTheQueueCostsNoAcceptedCall() {
        Bench bench = stuck(10);
        List<Job> accepted = bench.source("heavy", "m").send(10);
        bench.scheduler.setBounds(1, 2, Long.MAX_VALUE / 16);

        assertThat(bench.source("quiet", "m").send().state()).isEqualTo(REFUSED);
        assertThat(accepted).allMatch(job -> job.state() == WAITING);
    }

    @Test
    void aChangeOfPolicyKeepsEveryCallAndChangesOnlyTheirOrder() {
        Bench bench = new Bench(1, 4);
        bench.source("holder", "hold").taking(5).send();
        List<Job> jobs = new ArrayList<>(
                bench.source("app", "m").priority(Priority.LOW).taking(5).send(2));
        jobs.addAll(
                bench.source("vip", "m").priority(Priority.CRITICAL).taking(5).send(2));
        bench.scheduler.setFair(false, bench.now());
        assertThat(bench.source("quiet", "m").send().state()).isEqualTo(REFUSED);
        bench.pass(5);
        bench.scheduler.setFair(true, bench.now());
        bench.pass(100);
        assertThat(bench.started).endsWith(jobs.get(0), jobs.get(2), jobs.get(3), jobs.get(1));
    }

    @Test
    void inArrivalOrderNeitherCapsNorPrioritiesCountAndNoThreadIsKept() {
        Bench bench = new Bench(4, 100).shared();
        bench.scheduler.setFair(false, bench.now());
        bench.method("m0").cap.most = 1;
        List<Job> jobs = IntStream.range(0, 60)
                .mapToObj(i -> bench.source("app" + i % 7, "m" + i % 2)
                        .priority(Priority.values()[i % 3])
                        .taking(1 + i % 5)
                        .send())
                .toList();
        assertThat(count(jobs, RUNNING)).isEqualTo(4);
        bench.pass(200);
        assertThat(bench.started.subList(1, 61)).containsExactlyElementsOf(jobs);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallThatIsLateOnArrivalIsShedThoughThreadsAreFree(boolean fair) {
        Bench bench = new Bench(4, 10);
        bench.scheduler.setFair(fair, bench.now());
        Job late = new Job(bench.source("app", "m").timeout(500), "app", bench.now());
        Job patient = new Job(bench.source("app", "m").timeout(0), "app", bench.now());
        bench.pass(2000);
        assertThat(bench.scheduler.admit(late, bench.now())).isEqualTo(SHED);
        assertThat(bench.scheduler.admit(patient, bench.now())).isEqualTo(RUNNING);
    }

    @Test
    void aStreamsMessagesWaitThoughTheQueueIsFullAndTakeNoPlaceInIt() {
        Bench bench = stuck(1);
        Source stream = bench.source("app", "stream").timeout(0);
        for (int i = 0; i < 10; i++) {
            Job messages = new Job(stream, "app", bench.now());
            messages.continuation = true;
            assertThat(bench.scheduler.admit(messages, bench.now())).isEqualTo(WAITING);
        }
        assertThat(bench.source("app", "m").send(2)).extracting(Call::state).containsExactly(WAITING, REFUSED);
    }

    @Test
    void aLaneIsFoundAtOnceBehindAThousandThatACapHoldsBack() {
        Bench bench = new Bench(2, 2000);
        Cap service = bench.serviceCap;
        service.most = 1;
        Job holder = bench.source("app", "m0").send();
        List<Job> held = IntStream.range(1, 1000)
                .mapToObj(i -> bench.source("app", "m" + i).send())
                .toList();
        MethodShare free = new MethodShare("free", new Cap(), bench.now());
        Job first = bench.source("app", free).send();
        Job second = bench.source("app", free).send();
        bench.release(first, false);
        assertThat(second.state()).isEqualTo(RUNNING);
        bench.release(holder, false);
        assertThat(count(held, RUNNING)).isOne();
    }

    @Test
    void theHeaviestLaneGivesWayAmongHundreds() {
        Bench bench = stuck(600);
        IntStream.range(0, 300).forEach(i -> bench.source("app", "light" + i).send());
        List<Job> heavy = bench.source("app", "heavy").send(301);
        assertThat(bench.source("app", "quiet").send().state()).isEqualTo(WAITING);
        assertThat(count(heavy, REFUSED)).isEqualTo(2);
    }

    @Test
    void eachCallIsShedJustBeforeItsOwnDeadlineWhileNoThreadFrees() {
        Bench bench = stuck(10);
        Source source = bench.source("app", "m");
        List<Job> jobs = List.of(5000, 200, 1000).stream()
                .map(timeout -> source.timeout(timeout).send())
                .toList();
        bench.pass(5000);

        assertThat(jobs).allSatisfy(job -> {
            long timeout = job.timeoutNanos / 1_000_000;
            assertThat(job.state()).isEqualTo(SHED);
            assertThat(job.decidedAt).isBetween(timeout * 8 / 10, timeout - 10);
        });
    }

    @Test
    void aCapCountsPendingFuturesAndLeavesTheThreadsToOthers() {
        Bench bench = new Bench(16, 10);
        bench.method("capped").cap.most = 2;
        List<Job> jobs = bench.source("app", "capped").send(3);
        bench.release(jobs.get(0), true);

        assertThat(jobs.get(2).state()).isEqualTo(WAITING);
        assertThat(bench.source("app", "free").send(10)).allMatch(job -> job.state() == RUNNING);
        bench.complete(jobs.get(0));
        assertThat(jobs.get(2).state()).isEqualTo(RUNNING);
        bench.complete(jobs.get(0));
        assertThat(bench.source("other", "capped").send().state()).isEqualTo(WAITING);
    }

    @Test
    void aServicesCapCoversItsMethodsAndCanBeRaised() {
        Bench bench = new Bench(16, 10);
        bench.serviceCap.most = 2;
        bench.source("app", "a").send(2);
        Job third = bench.source("app", "b").send();

        assertThat(third.state()).isEqualTo(WAITING);
        bench.serviceCap.most = 3;
        bench.pass(10);
        assertThat(third.state()).isEqualTo(RUNNING);
    }

    @Test
    void aFutureThatNeverCompletesGivesUpItsCapEvenWithNoQueue() {
        Bench bench = new Bench(16, 0);
        bench.method("m").cap.most = 1;
        Source source = bench.source("app", "m").timeout(500);
        bench.release(source.send(), true);

        assertThat(source.send().state()).isEqualTo(REFUSED);
        bench.pass(61_000);
        assertThat(source.send().state()).isEqualTo(RUNNING);
    }

    @Test
    void aFutureWithALongTimeoutDoesNotKeepOthersCaps() {
        Bench bench = new Bench(16, 10);
        bench.method("patient").cap.most = 1;
        bench.method("m").cap.most = 1;
        Source patient = bench.source("app", "patient");
        bench.release(patient.send(), true);
        bench.release(bench.source("app", "m").timeout(500).send(), true);
        List<Job> next = List.of(patient.send(), bench.source("app", "m").send());
        bench.pass(61_000);

        assertThat(next).extracting(Call::state).containsExactly(WAITING, RUNNING);
    }
}

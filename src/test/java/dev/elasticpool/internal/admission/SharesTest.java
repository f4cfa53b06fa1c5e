package dev.elasticpool.internal.admission;

import static dev.elasticpool.internal.admission.Bench.threads;
import static dev.elasticpool.internal.admission.Call.State.RUNNING;
import static dev.elasticpool.internal.admission.Call.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.elasticpool.internal.admission.Bench.Job;
import dev.elasticpool.internal.admission.Bench.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets the threads when they are short. */
class SharesTest {
    private static List<Source> methodsOf(Bench bench, String caller, int count, int perSecond) {
        return IntStream.range(0, count)
                .mapToObj(i -> bench.source(caller, "m" + i)
                        .taking(70 + i % 20)
                        .timeout(500)
                        .perSecond(perSecond))
                .toList();
    }

    private static List<Source> callersAt(Bench bench, Priority priority, int count, int perSecond) {
        return IntStream.range(0, count)
                .mapToObj(i -> bench.source("app" + i, "m" + i % 7)
                        .priority(priority)
                        .taking(70 + i)
                        .timeout(500)
                        .perSecond(perSecond))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"16, 1", "16, 9", "16, 40", "50, 9", "50, 80", "200, 9"})
    void aCallerGetsOneShareHoweverManyMethodsItCalls(int size, int methods) {
        Bench bench = new Bench(size, 1000);
        List<Source> wide = methodsOf(bench, "wide", methods, 30 * size / methods);
        Source second = bench.source("second", "a").taking(80).timeout(500).perSecond(30 * size);
        Source third = bench.source("third", "b").taking(40).timeout(500).perSecond(30 * size);
        bench.measure();

        assertThat(List.of(threads(wide), threads(second), threads(third)))
                .allSatisfy(held -> assertThat(held).isCloseTo(size / 3.0, withinPercentage(25)));
    }

    @Test
    void aCallersShareIsSplitAmongItsMethodsByThreadTime() {
        Bench bench = new Bench(64, 1000);
        Source slow = bench.source("a", "slow").taking(200).perSecond(500);
        Source quick = bench.source("a", "quick").taking(100).perSecond(2000);
        Source other = bench.source("b", "slow").taking(200).perSecond(500);
        bench.measure();

        assertThat(threads(other)).isCloseTo(30, withinPercentage(10));
        assertThat(threads(slow)).isCloseTo(15, withinPercentage(10));
        assertThat(threads(quick)).isCloseTo(15, withinPercentage(10));
    }

    @Test
    void callersThatOutnumberTheThreadsGetEqualTime() {
        Bench bench = new Bench(4, 1000);
        List<Source> callers = IntStream.range(0, 12)
                .mapToObj(i ->
                        bench.source("app" + i, "m" + i).taking(10 + 5L * i).perSecond(100))
                .toList();
        bench.measure();

        assertThat(callers).allSatisfy(each -> assertThat(threads(each)).isCloseTo(4 / 12.0, withinPercentage(15)));
    }

    @Test
    void whatOneDoesNotNeedGoesToTheOthers() {
        Bench bench = new Bench(16, 1000);
        Source quiet = bench.source("quiet", "m").taking(80).timeout(500).perSecond(50);
        Source greedy = bench.source("greedy", "m").taking(80).timeout(500).perSecond(600);
        bench.measure();

        assertThat(quiet.lost).isZero();
        assertThat(threads(List.of(quiet, greedy)) / 0.080).as("calls a second").isGreaterThanOrEqualTo(180);
    }

    @Test
    void aSlowMethodKeepsMostThreadsWhileAQuickOneIsServed() {
        Bench bench = new Bench(50, 1000);
        Source quick = bench.source("app", "quick").taking(5).timeout(500).perSecond(100);
        Source slow = bench.source("app", "slow").taking(2000).timeout(3000).perSecond(100);
        bench.measure();

        assertThat(quick.served + quick.running).isEqualTo(quick.sent);
        assertThat(threads(slow)).isGreaterThanOrEqualTo(0.85 * 50);
    }

    @Test
    void callsOfOneLaneKeepTheirOrder() {
        Bench bench = new Bench(3, 1000);
        Source first = bench.source("a", "m").taking(7);
        Source second = bench.source("b", "m").taking(3);
        List<Job> sent = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            sent.addAll(first.send(2));
            second.send();
            bench.pass(1);
        }
        bench.pass(2000);

        assertThat(bench.started).filteredOn(job -> job.source == first).containsExactlyElementsOf(sent);
    }

    @Test
    void aCallThatWasDecodedLateKeepsItsPlace() {
        Bench bench = new Bench(1, 10);
        Source source = bench.source("a", "m");
        Job holder = source.send();
        Job earlier = new Job(source, "a", bench.now());
        bench.pass(1);
        Job later = source.send();
        bench.scheduler.admit(earlier, bench.now());
        bench.release(holder, false);

        assertThat(List.of(earlier.state(), later.state())).containsExactly(RUNNING, WAITING);
    }

    @Test
    void higherGoesFirst() {
        Bench bench = new Bench(1, 10);
        bench.source("app", "m").taking(5).send();
        for (Priority priority : List.of(Priority.LOW, Priority.NORMAL, Priority.CRITICAL)) {
            bench.source("app", "m").priority(priority).taking(5).send();
        }
        bench.pass(100);

        assertThat(bench.started.subList(1, 4))
                .extracting(job -> job.priority)
                .containsExactly(Priority.CRITICAL, Priority.NORMAL, Priority.LOW);
    }

    @ParameterizedTest
    @CsvSource({"1, a", "4, a", "16, a", "200, a", "1, b", "4, b", "16, b", "200, b"})
    void normalKeepsATenthUnderAFloodOfCritical(int size, String normalCaller) {
        Bench bench = new Bench(size, 1000);
        Source critical =
                bench.source("a", "m").priority(Priority.CRITICAL).taking(50).perSecond(60 * size);
        Source normal = bench.source(normalCaller, "m").taking(50).perSecond(60 * size);
        bench.measure();

        assertThat(threads(normal)).isGreaterThanOrEqualTo(0.095 * size);
        double normalsAndReserve = size == 1 ? 0.11 : Math.ceil(size / 10.0) + Math.max(1, size / 16);
        assertThat(threads(critical)).isGreaterThanOrEqualTo(size - normalsAndReserve);
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 200})
    void normalKeepsItsTenthFromManyCriticalCallers(int size) {
        Bench bench = new Bench(size, 1000);
        callersAt(bench, Priority.CRITICAL, 30, 2 * size);
        Source normal = bench.source("other", "n").taking(80).timeout(500).perSecond(10 * size);
        bench.measure();

        assertThat(threads(normal)).isGreaterThanOrEqualTo(0.095 * size);
    }

    @ParameterizedTest
    @CsvSource({"1, 100", "4, 100", "16, 100", "16, 5", "200, 100"})
    void manyLowCallersDoNotTakeTheThreadsOfACriticalOne(int size, int perSecond) {
        Bench bench = new Bench(size, 1000);
        Source critical =
                bench.source("vip", "v").priority(Priority.CRITICAL).taking(80).perSecond(30 * size);
        callersAt(bench, Priority.LOW, 30, perSecond);
        bench.measure();

        assertThat(threads(critical)).isGreaterThanOrEqualTo(size == 4 ? 2 : 0.85 * size);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHundredThousandNamesCostBoundedMemoryAndDoNotStarveASteadyCaller(boolean steadyCameFirst) {
        Bench bench = new Bench(16, 1000);
        Source flood = bench.source("", "m").taking(80).timeout(500);
        Source steady = bench.source("steady", "m").taking(80).timeout(500);
        for (int i = 0; i < 100_000; i++) {
            if (i == (steadyCameFirst ? 0 : 10_000)) {
                steady.perSecond(50);
            }
            flood.sendAs("name" + i);
            if (i % 5 == 0) {
                bench.pass(1);
            }
        }

        assertThat(bench.scheduler.laneCount()).isLessThan(100);
        assertThat(steady.served + steady.running).isGreaterThanOrEqualTo((int) (0.99 * steady.sent));
    }

    @Test
    void namesThatComeSlowlyAreForgotten() {
        Bench bench = new Bench(16, 1000);
        for (int i = 0; i < 100_000; i++) {
            bench.millis += 1000;
            bench.release(bench.source("name" + i, "m").send(), false);
            assertThat(bench.scheduler.laneCount()).isLessThanOrEqualTo(Lanes.MOST);
        }
    }

    @Test
    void callersWithNoNameShareOneLane() {
        Bench bench = new Bench(16, 1000);
        bench.source("", "m").taking(80).timeout(500).perSecond(5000);
        Source steady = bench.source("steady", "m").taking(80).timeout(500).perSecond(50);
        bench.measure();

        assertThat(bench.scheduler.laneCount()).isEqualTo(2);
        assertThat(steady.lost).isZero();
    }
}

package dev.elasticpool.internal.admission;

import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.internal.limit.Endpoint;
import dev.elasticpool.internal.limit.SimulatedGate;
import dev.elasticpool.traffic.Operation.Kind;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The real scheduler under random arrivals, for each kind of call and policy. Callers wait for a second. */
class WaitRuleTest {
    /** What the provider knows of a call, and whether it may drop it. */
    enum Sort {
        SHEDDABLE,
        VOID,
        NO_TIMEOUT
    }

    private record Heard(long sentAt, long nanos, boolean served) {}

    private Timeline time;
    private SimulatedGate gate;
    private Sort sort;

    static Stream<Arguments> everyKind() {
        return Stream.of(Sort.values())
                .flatMap(sort -> Stream.of(true, false)
                        .flatMap(fair -> Stream.of(1, 2, 3).map(seed -> Arguments.of(sort, fair, seed))));
    }

    private void start(int threads, Sort kind, boolean fair, int seed) {
        time = new Timeline(seed);
        gate = new SimulatedGate(time, threads, 1000, false);
        gate.scheduler.setFair(fair, 0);
        sort = kind;
    }

    private void send(String method, Step step, List<Heard> heard, Runnable then) {
        long sentAt = time.now();
        gate.method(method, "shop", sort == Sort.VOID ? Kind.VOID : Kind.VALUE, SECOND)
                .submit(step, sort == Sort.NO_TIMEOUT ? Endpoint.NO_TIMEOUT : SECOND, served -> {
                    heard.add(new Heard(sentAt, time.now() - sentAt, served));
                    then.run();
                });
    }

    private List<Heard> poisson(String method, int rate, Step step, int from, int to) {
        List<Heard> heard = new ArrayList<>();
        for (long at = from * SECOND; at < to * SECOND; at += time.exponential(SECOND / rate)) {
            time.at(at, () -> send(method, step, heard, () -> {}));
        }
        return heard;
    }

    private static List<Heard> between(List<Heard> heard, int from, int to) {
        return heard.stream()
                .filter(call -> call.sentAt >= from * SECOND && call.sentAt < to * SECOND)
                .toList();
    }

    private static boolean inTime(Heard call) {
        return call.served && call.nanos <= SECOND;
    }

    private static long median(List<Heard> heard, boolean served) {
        long[] sorted = heard.stream()
                .filter(call -> call.served == served)
                .mapToLong(Heard::nanos)
                .sorted()
                .toArray();
        return sorted[sorted.length / 2];
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void inALastingOverloadACallIsServedOrRefusedAlmostAtOnce(Sort kind, boolean fair, int seed) {
        start(16, kind, fair, seed);
        List<Heard> flood = poisson("m", 400, Step.block(time, 80 * MS), 0, 12);
        List<Heard> after = poisson("m", 100, Step.block(time, 80 * MS), 12, 18);

        time.runUntil(20 * SECOND);

        List<Heard> lasting = between(flood, 3, 12);
        assertThat(lasting.stream().filter(WaitRuleTest::inTime).count()).isGreaterThan(9 * 180);
        assertThat(median(lasting, true)).isLessThan(180 * MS);
        assertThat(median(lasting, false)).isZero();
        assertThat(between(after, 13, 18)).allMatch(WaitRuleTest::inTime);
        assertThat(flood)
                .as("an accepted call that must run is never dropped")
                .allMatch(call -> kind == Sort.SHEDDABLE || call.served || call.nanos == 0);
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void aBurstThatFitsIsKeptWhole(Sort kind, boolean fair, int seed) {
        start(16, kind, fair, seed);
        List<Heard> heard = poisson("m", 20, Step.block(time, 80 * MS), 0, 10);
        for (int call = 0; call < 3 * 140; call++) {
            time.at(call % 3 * 3 * SECOND, () -> send("m", Step.exactly(time, 80 * MS), heard, () -> {}));
        }

        time.runUntil(12 * SECOND);

        assertThat(heard).hasSizeGreaterThan(500).allMatch(WaitRuleTest::inTime);
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void callersWhoWaitForTheirAnswerAreAllServedBeforeAndAfterAFlood(Sort kind, boolean fair, int seed) {
        start(16, kind, fair, seed);
        List<Heard> heard = new ArrayList<>();
        for (int caller = 0; caller < 64; caller++) {
            callAgainAndAgain(heard);
        }
        poisson("m", 400, Step.block(time, 80 * MS), 5, 9);

        time.runUntil(20 * SECOND);

        assertThat(between(heard, 0, 5)).hasSizeGreaterThan(900).allMatch(WaitRuleTest::inTime);
        assertThat(between(heard, 12, 19)).hasSizeGreaterThan(1300).allMatch(WaitRuleTest::inTime);
    }

    private void callAgainAndAgain(List<Heard> heard) {
        send(
                "m",
                Step.block(time, 80 * MS),
                heard,
                () -> time.after(time.exponential(2 * MS), () -> callAgainAndAgain(heard)));
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void aHungMethodFailsAtOnceAndIsServedWhenItRecovers(Sort kind, boolean fair, int seed) {
        start(50, kind, fair, seed);
        List<Heard> heard = poisson("m", 100, hangs(3, 9), 0, 14);

        time.runUntil(20 * SECOND);

        assertThat(between(heard, 5, 9)).hasSizeGreaterThan(300).allMatch(call -> !call.served && call.nanos == 0);
        assertThat(between(heard, 10, 14)).hasSizeGreaterThan(300).allMatch(WaitRuleTest::inTime);
    }

    @ParameterizedTest
    @CsvSource({"50, 6, 2, 50", "200, 20, 1, 25", "200, 12, 2, 50", "100, 10, 1, 20"})
    void methodsThatUsedToWorkHangInTurnAndAWorkingOneIsServed(int threads, int methods, int gap, int rate) {
        for (int seed = 1; seed <= 5; seed++) {
            start(threads, Sort.SHEDDABLE, true, seed);
            int seconds = 8 + methods * gap;
            List<Heard> working = poisson("working", 50, Step.block(time, 5 * MS), 0, seconds);
            for (int method = 0; method < methods; method++) {
                poisson("m" + method, rate, hangs(3 + method * gap, 99), 0, seconds);
            }

            time.runUntil((seconds + 2) * SECOND);

            assertThat(working)
                    .hasSizeGreaterThan(40 * seconds)
                    .filteredOn(call -> !inTime(call))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    private Step hangs(int from, int to) {
        return Step.between(
                time, from * SECOND, to * SECOND, done -> time.at(to * SECOND, done), Step.block(time, 5 * MS));
    }
}

package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Step.between;
import static dev.elasticpool.traffic.Step.block;
import static dev.elasticpool.traffic.Step.exactly;
import static dev.elasticpool.traffic.Step.sometimes;
import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.traffic.Generator;
import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Permits;
import dev.elasticpool.traffic.Processors;
import dev.elasticpool.traffic.Score;
import dev.elasticpool.traffic.Simulation;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import dev.elasticpool.traffic.Traffic;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code adaptive-core} with {@code fair-share}, in the simulator. The first cases are those of the benchmark suite
 * {@code sizing}, and print their figures to be compared with its real calls.
 */
@Tag("slow")
class MethodLimitsTest {
    private static final int SEEDS = Math.max(5, SimulatorTest.SEEDS);

    /** Runs a case on each seed, prints the mean of each of its figures, and returns the worst of each. */
    private static double[] worst(
            String row, int seconds, BiFunction<Timeline, SimulatedGate, Supplier<double[]>> setUp) {
        List<double[]> runs = SimulatorTest.seeds(SEEDS)
                .mapToObj(seed -> {
                    Timeline time = new Timeline(seed);
                    Supplier<double[]> figures = setUp.apply(time, SimulatedGate.adaptive(time));
                    time.runUntil((seconds + 5) * SECOND);
                    return figures.get();
                })
                .toList();
        List<DoubleSummaryStatistics> columns = IntStream.range(0, runs.get(0).length)
                .mapToObj(
                        column -> runs.stream().mapToDouble(run -> run[column]).summaryStatistics())
                .toList();
        System.out.println(row
                + columns.stream()
                        .map(column -> String.format(
                                Locale.ROOT, " | %.1f (worst %.1f)", column.getAverage(), column.getMin()))
                        .collect(Collectors.joining()));
        return columns.stream().mapToDouble(DoubleSummaryStatistics::getMin).toArray();
    }

    private static Callers send(Timeline time, Endpoint to, Step work, int rate, int timeoutMillis) {
        return new Callers(time, to, work, timeoutMillis * MS).paced(now -> rate);
    }

    private static Supplier<double[]> goodput(Callers callers, int from, int to) {
        return () -> new double[] {callers.goodput(from, to), callers.goodput(0, to)};
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsTheLimitOfAConnectionPoolWithinThreeSeconds(boolean futures) {
        double[] worst = worst(futures ? "futures" : "connections", 15, (time, gate) -> {
            Endpoint query = futures ? gate.futureMethod("query") : gate.method("query");
            return goodput(send(time, query, new Permits(time, 8, exactly(time, 300 * MS)), 55, 1000), 3, 15);
        });

        assertThat(worst[0]).isGreaterThan(0.9 * 8 / 0.3);
    }

    @Test
    void findsTheLimitOfOneCore() {
        double[] worst = worst(
                "cpu",
                12,
                (time, gate) -> goodput(
                        send(time, gate.method("query"), new Processors(time, 1).compute(30 * MS), 100, 500), 3, 12));

        assertThat(worst[0]).isGreaterThan(0.9 / 0.03);
    }

    @Test
    void aMethodThatMostlySleepsIsNotTakenForTheOneThatFillsTheCores() {
        double[] worst = worst("sleeps beside cpu", 12, (time, gate) -> {
            Processors core = new Processors(time, 1);
            Step sleepy =
                    done -> core.compute(MS).start(() -> exactly(time, 500 * MS).start(done));
            Callers sleepers = send(time, gate.method("sleeps"), sleepy, 200, 1000);
            Callers queries = send(time, gate.method("query"), core.compute(30 * MS), 100, 500);
            return () -> new double[] {sleepers.percentInTime(0, 12), queries.goodput(3, 12)};
        });

        assertThat(worst[0]).isGreaterThan(99);
        assertThat(worst[1]).isGreaterThan(0.9 * 0.8 / 0.03);
    }

    /** Its sleeping calls pass for holders. That they fall away says nothing of the method that fills the place. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMethodThatMostlySleepsDoesNotHideTheQueueOfAnother(boolean cpu) {
        double[] worst = worst("falls quiet, " + (cpu ? "cpu" : "connections"), 20, (time, gate) -> {
            Processors core = new Processors(time, 1);
            Permits connections = new Permits(time, 4, exactly(time, 120 * MS));
            Step brief = cpu ? core.compute(MS) : connections.hold(exactly(time, MS));
            new Callers(time, gate.method("sleeps"), brief.then(exactly(time, 500 * MS)), SECOND)
                    .paced(now -> now < 5 * SECOND ? 100 : 1);
            Step query = cpu ? core.compute(30 * MS) : connections;
            Callers queries =
                    new Callers(time, gate.method("query"), query, SECOND).open(now -> now < 2 * SECOND ? 5 : 100);
            Callers lookups = new Callers(time, gate.method("lookup"), brief, 200 * MS).open(now -> 20);
            return () -> new double[] {queries.goodput(9, 20), lookups.percentInTime(9, 20)};
        });

        assertThat(worst[0]).isGreaterThan(0.9 / 0.03);
        assertThat(worst[1]).isGreaterThan(95);
    }

    /** It looks the heaviest, and is limited first. Finding that out, and emptying the line, takes some seconds. */
    @Test
    void aMethodThatReadsARowAndThenSleepsIsFreedWhenAnotherFillsTheConnections() {
        double[] worst = worst("reads, then sleeps", 20, (time, gate) -> {
            Permits connections = new Permits(time, 4, block(time, 120 * MS));
            Step pay = connections.hold(exactly(time, 2 * MS)).then(block(time, 500 * MS));
            Callers payers = new Callers(time, gate.method("pay"), pay, 1500 * MS).open(now -> 100);
            Callers queries = new Callers(time, gate.method("query"), connections, SECOND)
                    .open(now -> now < 4 * SECOND ? 10 : 80);
            return () -> new double[] {payers.percentInTime(12, 20), queries.goodput(12, 20)};
        });

        assertThat(worst[0]).isGreaterThan(95);
        assertThat(worst[1]).isGreaterThan(0.9 * 4 / 0.12);
    }

    /** Fewer of its calls are then at their other work, as if the limit had cost it some. */
    @ParameterizedTest
    @CsvSource({"10, 300", "20, 100"})
    void aMethodThatAlsoWorksElsewhereKeepsItsLimitWhenItsQuerySlows(int millis, int elsewhere) {
        double[] worst = worst("query of " + millis + " ms slows, then other work", 25, (time, gate) -> {
            Permits connections = new Permits(time, 8, true);
            Step query = between(time, 0, 5 * SECOND, block(time, millis * MS), block(time, 10 * millis * MS));
            Step work = connections.hold(query).then(block(time, elsewhere * MS));
            Callers orders = new Callers(time, gate.method("order"), work, 1500 * MS).open(now -> 2000.0 / millis);
            Callers lookups = new Callers(time, gate.method("lookup"), connections.hold(block(time, 2 * MS)), 500 * MS)
                    .open(now -> 20);
            return () -> new double[] {orders.goodput(8, 25), lookups.percentInTime(8, 25)};
        });

        assertThat(worst[0]).isGreaterThan(0.9 * 8 * 100 / millis);
        assertThat(worst[1]).isGreaterThan(95);
    }

    /** {@code System.nanoTime} may start anywhere, and wrap. */
    @ParameterizedTest
    @ValueSource(longs = {1L << 50, -(1L << 50), Long.MAX_VALUE - 8 * SECOND})
    void whereTheClockStartsChangesNothing(long origin) {
        for (long seed = 1; seed <= 60; seed++) {
            Traffic traffic = Generator.draw(seed);
            LongFunction<double[]> scores = from -> Simulation.play(
                            traffic,
                            time -> new SimulatedGate(time, SimulatedGate.CEILING, SimulatedGate.QUEUES, true, from)
                                    .serving(traffic))
                    .byMethod();

            assertThat(scores.apply(origin)).as("seed %d", seed).isEqualTo(scores.apply(1L << 40));
        }
    }

    /** An overload of the core leaves a limit. Then the method parks for batches, or becomes slow. */
    @ParameterizedTest
    @ValueSource(longs = {1179, 1880})
    void aLimitGrowsOnceItsLineIsOver(long seed) {
        Traffic traffic = Generator.draw(seed);

        Score score =
                Simulation.play(traffic, time -> SimulatedGate.adaptive(time).serving(traffic));

        assertThat(score.byMethod()[0]).isGreaterThan(70);
    }

    @Test
    void looksThatBusyCoresDelayAreNotTakenForPausesOfTheJvm() {
        double[] worst = worst("late looks", 20, (time, gate) -> {
            gate.lookDelay = 250 * MS;
            return goodput(
                    send(time, gate.method("query"), new Processors(time, 1).compute(5 * MS), 400, 1000), 10, 20);
        });

        assertThat(worst[0]).isGreaterThan(0.9 / 0.005);
    }

    @ParameterizedTest
    @CsvSource({
        "8, 5, 100, 500, 300, 60, 3000, 5",
        "20, 20, 150, 400, 800, 50, 5000, 9",
        "4, 2, 50, 200, 100, 100, 1000, 5"
    })
    void aSlowMethodYieldsConnectionsToAQuickOne(
            int size, int quick, int quickRate, int quickTimeout, int slow, int slowRate, int slowTimeout, int from) {
        double[] worst = worst("shared " + size, 17, (time, gate) -> {
            Permits database = new Permits(time, size, true);
            Callers lookups = send(
                    time, gate.method("lookup"), database.hold(exactly(time, quick * MS)), quickRate, quickTimeout);
            Callers reports =
                    send(time, gate.method("report"), database.hold(exactly(time, slow * MS)), slowRate, slowTimeout);
            return () -> new double[] {lookups.percentInTime(from, 17), reports.goodput(from, 17)};
        });

        assertThat(worst[0]).isGreaterThan(95);
        assertThat(worst[1]).isGreaterThan(0.7 * (size * 1000.0 - quick * quickRate) / slow);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHealthySlowMethodIsLeftWhole(boolean uneven) {
        double[] worst = worst("healthy-beside", 15, (time, gate) -> {
            Callers queries = send(time, gate.method("query"), new Permits(time, 8, exactly(time, 300 * MS)), 55, 1000);
            Callers healthy =
                    send(time, gate.method("healthy"), uneven ? block(time, SECOND) : exactly(time, SECOND), 80, 3000);
            return () -> new double[] {healthy.percentInTime(0, 15), queries.goodput(3, 15)};
        });

        assertThat(worst[0]).isGreaterThanOrEqualTo(99);
        assertThat(worst[1]).isGreaterThan(0.9 * 8 / 0.3);
    }

    /** In the last row a call takes over half its timeout, so each one beyond the 8 connections is late. */
    @ParameterizedTest
    @CsvSource({"40, 100, 1000, 0.9", "20, 300, 500, 0.9", "5, 800, 300, 0.9", "60, 60, 1000, 0.6"})
    void followsADatabaseThatSlowsTenfoldAndRecovers(int millis, int rate, int timeout, double share) {
        double[] worst = worst("slowdown from " + millis + " ms", 30, (time, gate) -> {
            Step query =
                    between(time, 3 * SECOND, 23 * SECOND, exactly(time, 10 * millis * MS), exactly(time, millis * MS));
            Callers callers = send(time, gate.method("query"), new Permits(time, 8, query), rate, timeout);
            return () -> new double[] {callers.goodput(3, 23), callers.percentInTime(26, 30)};
        });

        assertThat(worst[0]).isGreaterThan(share * 8 * 100 / millis);
        assertThat(worst[1]).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({"20, 200, 300", "50, 600, 100", "100, 700, 50", "5, 50, 1000"})
    void aDownstreamThatSlowsWithoutQueueingGetsTheThreadsThatItNeeds(int before, int after, int rate) {
        double[] worst = worst("latency " + before + " to " + after, 20, (time, gate) -> {
            Step call = between(time, 0, 5 * SECOND, exactly(time, before * MS), exactly(time, after * MS));
            Callers callers = send(time, gate.method("call"), call, rate, 1000);
            return () -> new double[] {callers.percentInTime(8, 20), callers.percentInTime(5, 8)};
        });

        assertThat(worst[0]).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({
        "even, 2, 2000, 100",
        "even, 300, 300, 1000",
        "even, 5000, 20, 20000",
        "random, 20, 500, 500",
        "random, 300, 100, 2000",
        "rarely slow, 5, 300, 500"
    })
    void healthyLoadNeverWaits(String shape, int millis, int rate, int timeout) {
        SimulatorTest.seeds(SEEDS).forEach(seed -> {
            Timeline time = new Timeline(seed);
            SimulatedGate gate = SimulatedGate.adaptive(time);
            Step work = switch (shape) {
                case "even" -> block(time, millis * MS);
                case "random" -> done -> time.after(time.exponential(millis * MS), done);
                default -> sometimes(time, 0.05, block(time, 400 * millis * MS), block(time, millis * MS));
            };
            new Callers(time, gate.method("call"), work, timeout * MS)
                    .open(now -> now < 20 * SECOND ? rate / 4.0 : rate);

            time.runUntil(40 * SECOND);

            assertThat(gate.mostWaiting()).as("seed %d", seed).isZero();
        });
    }

    @Test
    void healthyLoadStraightAfterAnOverloadIsServed() {
        double[] worst = worst("after-overload", 12, (time, gate) -> {
            Step query = between(
                    time, 0, 6 * SECOND, new Permits(time, 8, exactly(time, 300 * MS)), exactly(time, 300 * MS));
            Callers same = new Callers(time, gate.method("query"), query, SECOND).paced(now -> 55);
            Callers other = new Callers(time, gate.method("other"), exactly(time, 400 * MS), SECOND)
                    .paced(now -> now < 6 * SECOND ? 0 : 150);
            return () -> new double[] {other.percentInTime(6, 12), same.percentInTime(7, 12)};
        });

        assertThat(worst).containsExactly(100, 100);
    }

    @Test
    void oneCallersTinyTimeoutDoesNotMoveTheLimitForAll() {
        double[] worst = worst("tiny timeout", 15, (time, gate) -> {
            Step query = new Permits(time, 8, exactly(time, 300 * MS));
            send(time, gate.method("query", "hasty", Operation.Kind.VALUE, 0), query, 5, 10);
            return goodput(send(time, gate.method("query"), query, 55, 1000), 3, 15);
        });

        assertThat(worst[0]).isGreaterThan(0.9 * (8 / 0.3 - 5));
    }

    @Test
    void aMethodThatCallsItselfDoesNotDeadlock() {
        double[] worst = worst("recursive", 15, (time, gate) -> {
            Endpoint again = gate.nestedMethod("query");
            Step work = new Permits(time, 8, exactly(time, 150 * MS)).then(again.call(exactly(time, 5 * MS)));
            Callers callers =
                    new Callers(time, gate.method("query"), work, SECOND).paced(now -> now < 9 * SECOND ? 105 : 35);
            return () -> new double[] {callers.goodput(3, 9), callers.percentInTime(11, 15)};
        });

        assertThat(worst[0]).isGreaterThan(0.9 * 8 / 0.15);
        assertThat(worst[1]).isEqualTo(100);
    }

    @Test
    void callersWithNoTimeoutGetALimitToo() {
        Timeline time = new Timeline(SimulatorTest.FIRST_SEED);
        SimulatedGate gate = SimulatedGate.adaptive(time);
        Callers callers = new Callers(time, gate.method("query"), Workload.connections(time), Endpoint.NO_TIMEOUT)
                .open(now -> 400);

        time.runUntil(30 * SECOND);

        assertThat(gate.limit("query").limit()).isBetween(6, 49);
        assertThat(callers.goodput(10, 30)).isGreaterThan(180);
    }

    @Test
    void aPastOfQuickAnswersChangesNothing() {
        double[] worst = worst("shared, after a cache", 20, (time, gate) -> {
            Permits database = new Permits(time, 8, true);
            IntFunction<Step> query = millis ->
                    between(time, 0, 3 * SECOND, exactly(time, MS / 10), database.hold(exactly(time, millis * MS)));
            Callers lookups = send(time, gate.method("lookup"), query.apply(5), 100, 500);
            Callers reports = send(time, gate.method("report"), query.apply(300), 60, 3000);
            return () -> new double[] {lookups.percentInTime(8, 20), reports.goodput(8, 20)};
        });

        assertThat(worst[0]).isGreaterThan(95);
        assertThat(worst[1]).isGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withNoQueueACallThatIsHeldBackIsRefused(boolean seen) {
        SimulatorTest.seeds(SEEDS).forEach(seed -> {
            Timeline time = new Timeline(seed);
            SimulatedGate gate = new SimulatedGate(time, SimulatedGate.THREADS, 0, true);
            Step query = new Permits(time, 8, seen).hold(block(time, 100 * MS));
            Callers callers = new Callers(time, gate.method("query"), query, SECOND).open(now -> 160);

            time.runUntil(25 * SECOND);

            assertThat(callers.goodput(5, 20)).isGreaterThan(0.9 * 80);
            assertThat(gate.mostWaiting()).isZero();
        });
    }

    @Test
    void twoResourcesAreSizedAtOnce() {
        double[] worst = worst("two resources", 20, (time, gate) -> {
            Callers first =
                    send(time, gate.method("a"), new Permits(time, 8, true).hold(block(time, 100 * MS)), 160, 1000);
            Callers second =
                    send(time, gate.method("b"), new Permits(time, 12, true).hold(block(time, 200 * MS)), 150, 1000);
            return () -> new double[] {first.goodput(5, 20), second.goodput(5, 20)};
        });

        assertThat(worst[0]).isGreaterThan(0.9 * 80);
        assertThat(worst[1]).isGreaterThan(0.9 * 60);
    }

    @Test
    void aMethodThatIsAlwaysLateIsTriedOnceAndThenLeftAlone() {
        Timeline time = new Timeline(SimulatorTest.FIRST_SEED);
        SimulatedGate gate = SimulatedGate.adaptive(time);
        new Callers(time, gate.method("late"), block(time, 2 * SECOND), SECOND).open(now -> 40);

        for (int tenth = 600; tenth < 1200; tenth++) {
            time.runUntil(tenth * SECOND / 10);
            assertThat(gate.limit("late").limit()).as("at %d tenths", tenth).isEqualTo(MethodLimit.OPEN);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 200, 1500", "1, 400, 1500", "10, 400, 3000", "10, 500, 1500"})
    void aDownstreamThatWasLateWithoutQueueingIsServedAgainAsItRecovers(int floor, int usual, int slow) {
        double[] worst = worst("late for 10 s, floor " + floor, 40, (time, gate) -> {
            gate.scheduler.setWatching(true, floor);
            Step call = between(time, 5 * SECOND, 15 * SECOND, block(time, slow * MS), block(time, usual * MS));
            Callers callers = new Callers(time, gate.method("call"), call, SECOND).open(now -> 50);
            return () -> new double[] {callers.percentInTime(20, 40)};
        });

        assertThat(worst[0]).isGreaterThan(97);
    }

    /** As in a client that has one connection for all its calls. */
    @Test
    void handlersThatWaitOnOneObjectForTheirOwnRepliesAreAllServed() {
        double[] worst = worst("own replies", 60, (time, gate) -> {
            Object condition = new Object();
            Step call = block(time, 20 * MS).then(done -> time.after(time.about(100 * MS), time.park(condition, done)));
            Callers callers = new Callers(time, gate.method("call"), call, SECOND).open(now -> 200);
            return () -> new double[] {callers.percentInTime(0, 60)};
        });

        assertThat(worst[0]).isGreaterThan(99);
    }
}

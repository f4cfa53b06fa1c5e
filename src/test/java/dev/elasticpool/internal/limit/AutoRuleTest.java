package dev.elasticpool.internal.limit;

import static dev.elasticpool.internal.limit.SimulatedPool.THREADS;
import static dev.elasticpool.traffic.Step.between;
import static dev.elasticpool.traffic.Step.block;
import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the auto rule promises besides goodput, checked in the simulator. */
class AutoRuleTest {
    private static final long TIMEOUT = 500 * MS;

    static LongStream seeds() {
        return SimulatorTest.seeds(SimulatorTest.SEEDS);
    }

    @ParameterizedTest
    @CsvSource({"400, 0", "1000, 0", "400, 10", "1000, 10"})
    void recoversBehindEightConnectionsWithinEightSeconds(int offered, int start) {
        int end = start + 30;
        int slowest = 0;
        for (long seed : seeds().toArray()) {
            Timeline time = new Timeline(seed);
            SimulatedPool pool = new SimulatedPool(time, 1, THREADS);
            Callers callers = new Callers(time, pool, Workload.connections(time), TIMEOUT)
                    .open(now -> now >= start * SECOND && now < end * SECOND ? offered : 100);
            time.runUntil((end + 10) * SECOND);

            int recovered = start + 1;
            while (recovered < end && callers.goodput(recovered, recovered + 1) < 170) {
                recovered++;
            }
            slowest = Math.max(slowest, recovered + 1 - start);
            assertThat(callers.goodput(start + 7, start + 10)).isGreaterThan(170);
            assertThat(callers.goodput(start + 8, end)).isGreaterThan(180);
            assertThat(callers.failures(end + 2, end + 10)).isZero();
        }
        String before = start == 0 ? "none" : "100 a second";
        System.out.printf(Locale.ROOT, "| %d a second | %s | %d s |%n", offered, before, slowest);
        assertThat(slowest).isLessThanOrEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 200, 2000, 20_000, 200_000})
    void neverLimitsHealthyLoadHoweverSlow(int runMillis) {
        Timeline time = new Timeline(runMillis);
        SimulatedPool pool = new SimulatedPool(time, 1, THREADS);
        long run = runMillis * MS;
        long end = Math.max(10 * SECOND, 10 * run);
        // The load keeps 13 threads busy, and then 130.
        Step work = between(time, 0, end / 2, block(time, run / 10), block(time, run));
        Callers callers = new Callers(time, pool, work, 10 * run).open(now -> 130.0 * SECOND / run);

        time.runUntil(end);

        assertThat(callers.goodput(0, (int) (end / SECOND))).isPositive();
        assertThat(pool.wantedLimits.getMin()).isGreaterThanOrEqualTo(THREADS);
        assertThat(pool.mostWaiting()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"100, 10", "1000, 10", "10000, 5"})
    void makesRoomForHealthyLoadAfterAnOverload(int runMillis, int withinSeconds) {
        for (long seed : seeds().toArray()) {
            Timeline time = new Timeline(seed);
            SimulatedPool pool = overloadedFor20Seconds(time, 1);
            assertThat(pool.limit()).isLessThan(20);
            long run = runMillis * MS;
            Callers callers = new Callers(time, pool, block(time, run), 10 * run)
                    .open(now -> now < 20 * SECOND ? 0 : 50.0 * SECOND / run);

            time.runUntil((20 + withinSeconds) * SECOND);
            assertThat(pool.limit()).isGreaterThan(50);
            time.runUntil(120 * SECOND);

            assertThat(callers.failures(35, 120)).isZero();
            assertThat(pool.limit()).isEqualTo(THREADS);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void freesTasksThatWaitForTasks(long seed) {
        Timeline time = new Timeline(seed);
        SimulatedPool pool = overloadedFor20Seconds(time, 1);
        assertThat(pool.limit()).isLessThan(20);
        Step outer = pool.call(block(time, 10 * MS));
        AtomicInteger finished = new AtomicInteger();
        for (int i = 0; i < 190; i++) {
            pool.call(outer).start(finished::incrementAndGet);
        }

        time.runUntil(22 * SECOND);

        assertThat(finished).hasValue(190);
        assertThat(pool.rule.reason()).isEqualTo("open: tasks waited and none finished");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void staysAtAFloorAboveTheBestSize(long seed) {
        SimulatedPool pool = overloadedFor20Seconds(new Timeline(seed), 30);

        assertThat(pool.wantedLimits.getMin()).isEqualTo(30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void followsBoundsThatChange(long seed) {
        Timeline time = new Timeline(seed);
        SimulatedPool pool = new SimulatedPool(time, 1, THREADS);
        Callers callers = new Callers(time, pool, Workload.connections(time), TIMEOUT).open(now -> 400);
        time.at(20 * SECOND, () -> pool.setBounds(1, 4));
        time.at(40 * SECOND, () -> pool.setBounds(1, THREADS));
        time.at(60 * SECOND, () -> pool.setBounds(30, THREADS));

        time.runUntil(80 * SECOND);

        assertThat(callers.goodput(22, 40)).isBetween(90.0, 105.0);
        assertThat(callers.goodput(48, 80)).isGreaterThan(180);
        assertThat(pool.limit()).isBetween(30, 60);
    }

    @Test
    void opensAndRestsOnceTheOverloadIsOver() {
        Timeline time = new Timeline(1);
        SimulatedPool pool = overloadedFor20Seconds(time, 1);
        assertThat(pool.rule.isAtRest(new Sample())).isFalse();

        time.runUntil(85 * SECOND);

        assertThat(pool.limit()).isEqualTo(THREADS);
        assertThat(pool.rule.reason()).isEqualTo("open: the overload ended");
        assertThat(pool.rule.isAtRest(new Sample())).isTrue();
    }

    @Test
    void adaptsWhenEverySampleIsLate() {
        AutoRule rule = new AutoRule();
        for (int i = 0; i < 400; i++) {
            Sample sample = new Sample();
            sample.nanos = 300 * MS;
            sample.floor = 1;
            sample.ceiling = THREADS;
            sample.running = sample.clamp(rule.limit());
            sample.waiting = 100;
            sample.served = 15L * Math.min(4, sample.running);
            sample.runNanos = sample.running * sample.nanos;
            rule.accept(sample);
        }

        assertThat(rule.limit()).isBetween(3, 8);
    }

    private static SimulatedPool overloadedFor20Seconds(Timeline time, int floor) {
        SimulatedPool pool = new SimulatedPool(time, floor, THREADS);
        new Callers(time, pool, Workload.connections(time), TIMEOUT).open(now -> now < 20 * SECOND ? 400 : 0);
        time.runUntil(20 * SECOND);
        return pool;
    }
}

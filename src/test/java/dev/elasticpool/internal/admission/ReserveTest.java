package dev.elasticpool.internal.admission;

import static dev.elasticpool.internal.admission.Call.State.REFUSED;
import static dev.elasticpool.internal.admission.Call.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.internal.admission.Bench.Source;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The threads that are kept back, so that a quiet method starts while others hang. */
class ReserveTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 4, 16, 200})
    void aLoneLaneUsesEveryThread(int size) {
        Bench bench = new Bench(size, 0);
        Source only = bench.source("app", "m");

        assertThat(only.send(size)).allMatch(job -> job.state() == RUNNING);
        assertThat(only.send().state()).isEqualTo(REFUSED);
    }

    @ParameterizedTest
    @CsvSource({
        "2, 1, 1000",
        "4, 1, 1000",
        "16, 1, 1000",
        "16, 5, 1000",
        "50, 1, 1000",
        "50, 5, 1000",
        "50, 20, 1000",
        "200, 20, 1000",
        "4, 1, 0",
        "16, 5, 0",
        "50, 1, 0",
        "50, 20, 0"
    })
    void aNewMethodStartsAtOnceWhileOthersHang(int size, int hung, int queues) {
        for (String otherCaller : List.of("app", "other")) {
            for (String newCaller : List.of("app", "new")) {
                Bench bench = new Bench(size, queues).shared();
                bench.release(bench.source(otherCaller, "seen").send(), false);
                List<Source> methods = IntStream.range(0, hung)
                        .mapToObj(i -> bench.source("app", "hung" + i))
                        .toList();
                for (int i = 0; i < size; i++) {
                    methods.forEach(Source::send);
                }
                methods.forEach(source -> source.perSecond(100));
                bench.pass(2000);

                assertThat(bench.scheduler.running()).isGreaterThanOrEqualTo(Math.min(size - 1, size * 85 / 100));
                assertThat(bench.source(newCaller, "new").send().state())
                        .as("for %s, on a port that has seen %s", newCaller, otherCaller)
                        .isEqualTo(RUNNING);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"16, 5, 1000", "16, 30, 1000", "16, 30, 0", "50, 30, 1000", "50, 100, 1000", "200, 100, 1000"})
    void aNewMethodStartsAtOnceAfterAMethodWithManyCallersBeginsToHang(int size, int callers, int queues) {
        Bench bench = new Bench(size, queues);
        List<Source> sources = IntStream.range(0, callers)
                .mapToObj(i -> bench.source("app" + i, "m").taking(80).perSecond(10 * size / callers))
                .toList();
        bench.pass(3000);
        sources.forEach(source -> source.taking(Bench.HANGS));
        bench.pass(3000);

        assertThat(bench.source("app0", "new").taking(1).send().state()).isEqualTo(RUNNING);
        bench.pass(1);
        assertThat(bench.source("new", "newer").send().state()).isEqualTo(RUNNING);
    }

    @ParameterizedTest
    @CsvSource({"16, 30", "40, 100", "200, 600"})
    void methodsThatHangOneAfterAnotherLeaveAWorkingOneItsThreads(int size, int rate) {
        Bench bench = new Bench(size, 1000);
        Source working = bench.source("app", "working").taking(20).timeout(500).perSecond(rate);
        bench.pass(3000);
        for (int i = 0; i < 30; i++) {
            bench.source("app", "hung" + i).timeout(1000).perSecond(size);
            bench.pass(700);
        }
        bench.measure();
        bench.pass(5000);

        assertThat(Bench.threads(working)).isGreaterThan(0.97 * rate * 0.02);
    }

    @Test
    void anotherCallerStartsAtOnceWhileOneCallersManyMethodsHang() {
        Bench bench = new Bench(16, 1000);
        bench.release(bench.source("other", "seen").send(), false);
        IntStream.range(0, 40).forEach(i -> bench.source("app", "hung" + i).send(2));
        bench.pass(1000);

        assertThat(bench.source("other", "new").send().state()).isEqualTo(RUNNING);
    }

    @Test
    void aQuietCallerOfTheSameMethodStartsAtOnceBesideAGreedyOne() {
        Bench bench = new Bench(16, 1000).shared();
        bench.source("greedy", "m").taking(80).timeout(500).perSecond(600);
        bench.pass(2000);

        assertThat(bench.source("quiet", "m").send().state()).isEqualTo(RUNNING);
    }

    @ParameterizedTest
    @CsvSource({"16, 100", "50, 100", "50, 1500", "200, 4000"})
    void aQuickMethodIsServedWhileAnotherHangs(int size, int perSecond) {
        Bench bench = new Bench(size, 1000);
        Source quick = bench.source("app", "quick").taking(5).timeout(500).perSecond(perSecond);
        bench.pass(10_000);
        bench.source("app", "hung").timeout(1000).perSecond(500);
        bench.measure();

        assertThat(quick.served + quick.running).isGreaterThanOrEqualTo((int) (0.995 * quick.sent));
    }

    @Test
    void aQuickMethodMayUseTheSpareThreadsBetweenTwoWavesOfSlowCalls() {
        Bench bench = new Bench(200, 1000);
        Source quick = bench.source("app", "quick").taking(40).timeout(500).perSecond(5);
        bench.source("app", "slow").taking(1500).timeout(4000).perSecond(280);
        bench.pass(4000);

        assertThat(quick.send(8)).allMatch(job -> job.state() == RUNNING);
    }
}

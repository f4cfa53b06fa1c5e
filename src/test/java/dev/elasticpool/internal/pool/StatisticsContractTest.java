package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static dev.elasticpool.internal.pool.Rig.assertRefused;
import static dev.elasticpool.internal.pool.Rig.submitMany;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.PoolStatistics;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The figures of all three pools, on a clock that the test moves. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class StatisticsContractTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Parameter
    PoolKind kind;

    private void runFor(ElasticExecutor pool, Duration time) {
        Gate gate = rig.occupy(pool, 1);
        stage.advance(time);
        rig.open(gate);
    }

    private static void assertAbout(Duration actual, Duration expected) {
        assertThat(actual).isCloseTo(expected, expected.dividedBy(16));
    }

    @Test
    void aNewPoolReadsZero() {
        PoolStatistics figures = rig.staged(kind, 5, 0).getStatistics();
        assertThat(figures).hasToString("threads=0, running=0, queued=0, limit=5, completed=0, refused=0, shed=0");
        assertThat(figures.limitReason()).isNotBlank();
        assertThat(figures.queueWait(99)).isZero();
        assertThat(figures.runTime(50)).isZero();
    }

    @Test
    void aSnapshotKeepsItsMoment() {
        ElasticExecutor pool = rig.staged(kind, 2, 3);
        rig.warm(pool, 1);
        Gate gate = rig.occupy(pool, 2);
        submitMany(pool, 3, NOTHING);
        assertRefused(pool, RefusalReason.FULL);
        PoolStatistics busy = pool.getStatistics();
        rig.open(gate);
        assertThat(busy).hasToString("threads=2, running=2, queued=3, limit=2, completed=1, refused=1, shed=0");
        assertThat(pool.getStatistics())
                .hasToString("threads=2, running=0, queued=0, limit=2, completed=6, refused=1, shed=0");
    }

    @Test
    void waitingAndRunningAreTimedApart() {
        ElasticExecutor pool = rig.staged(kind, 1, 1);
        Gate first = rig.occupy(pool, 1);
        stage.advance(Duration.ofMillis(10));
        Gate second = stage.gate();
        pool.execute(second);
        stage.advance(Duration.ofMillis(30));
        rig.open(first);
        stage.advance(Duration.ofMillis(5));
        rig.open(second);

        PoolStatistics figures = pool.getStatistics();
        assertThat(figures.totalQueueWait()).hasMillis(30);
        assertThat(figures.totalRunTime()).hasMillis(45);
        assertThat(figures.queueWait(50)).isLessThan(Duration.ofNanos(1_000));
        assertAbout(figures.queueWait(51), Duration.ofMillis(30));
        assertAbout(figures.runTime(0), Duration.ofMillis(5));
        assertAbout(figures.runTime(100), Duration.ofMillis(40));
    }

    @Test
    void percentilesAreAccurateFromMicrosecondsToAnHour() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        for (long micros = 3; micros < SECONDS.toMicros(3600); micros *= 3) {
            Duration time = Duration.ofNanos(micros * 1_000);
            runFor(pool, time);
            assertAbout(pool.getStatistics().runTime(100), time);
        }
        runFor(pool, Duration.ofDays(30));
        assertThat(pool.getStatistics().runTime(100)).isGreaterThan(Duration.ofHours(1));
    }

    @Test
    void percentilesForgetAfterOneToTwoMinutesAndTotalsNever() {
        ElasticExecutor pool = rig.staged(kind, 1, 0);
        runFor(pool, Duration.ofSeconds(1));
        stage.advance(Duration.ofSeconds(60));
        assertAbout(pool.getStatistics().runTime(50), Duration.ofSeconds(1));
        stage.advance(Duration.ofSeconds(60));
        assertThat(pool.getStatistics().runTime(50)).isZero();
        assertThat(pool.getStatistics().totalRunTime()).hasSeconds(1);
    }

    @Test
    void aPercentileOutsideItsRangeIsRejected() {
        PoolStatistics figures = rig.staged(kind, 1, 0).getStatistics();
        for (double bad : new double[] {-0.1, 100.1, Double.NaN}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> figures.runTime(bad))
                    .withMessageEndingWith("it must be 0 to 100");
        }
    }
}

package dev.elasticpool.internal.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import dev.elasticpool.internal.engine.PoolKind;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The builder's defaults and checks. */
class ElasticExecutorBuilderTest {
    @AutoClose
    private final Rig rig = new Rig();

    private static void assertBad(ElasticExecutorBuilder builder, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(builder::build)
                .withMessageStartingWith("Bad thread pool setting " + message);
    }

    private void assertDefaults(ElasticExecutorBuilder builder, String name, int threads, int queues) {
        ElasticExecutor pool = rig.own(builder.build());
        assertThat(pool.getName()).isEqualTo(name);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(threads);
        assertThat(pool.getStatistics().limit()).isEqualTo(threads);
        assertThat(pool.getQueue().remainingCapacity()).isEqualTo(queues);
        assertThat(pool.getCorePoolSize()).isZero();
        assertThat(pool.getKeepAliveTime(SECONDS)).isEqualTo(60);
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void eachKindHasItsDefaults() {
        assertDefaults(ElasticExecutor.eager(), "eager", Integer.MAX_VALUE, 0);
        assertDefaults(ElasticExecutor.aggressive(), "aggressive", 200, 0);
        assertDefaults(ElasticExecutor.adaptiveCore(), "adaptive-core", 200, 1000);
    }

    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void aBadSizeNamesItsKeyItsValueAndWhatIsAllowed(PoolKind kind) {
        assertBad(rig.builder(kind).threads(0), "threads=0: it must be 1 or more");
        assertBad(rig.builder(kind).threads(4).coreThreads(-1), "corethreads=-1: it must be 0 to threads (4)");
        assertBad(rig.builder(kind).threads(4).coreThreads(5), "corethreads=5: it must be 0 to threads (4)");
        assertBad(rig.builder(kind).alive(Duration.ofMillis(-1500)), "alive=-1500: it must be 0 ms or more");
        assertBad(rig.builder(kind).alive(Duration.ofSeconds(Long.MIN_VALUE)), "alive=-");
    }

    @Test
    void anAggressivePoolNeedsARealMaximum() {
        assertBad(ElasticExecutor.aggressive().threads(Integer.MAX_VALUE), "threads=2147483647: it must be a real max");
    }

    @Test
    void theBacklogPolicyIsChecked() {
        ElasticExecutorBuilder builder = ElasticExecutor.adaptiveCore();
        Duration second = Duration.ofSeconds(1);
        assertBad(builder.backlogPolicy(Duration.ofNanos(500_000), 1, 0), "adaptive-interval=0.5: it must be 1 ms");
        assertBad(builder.backlogPolicy(second, 0, 0), "adaptive-step=0: it must be 1 or more");
        assertBad(builder.backlogPolicy(second, 1, -1), "adaptive-backlog=-1: it must be 0 or more");
        assertThatIllegalStateException()
                .isThrownBy(() -> ElasticExecutor.eager().backlogPolicy(second, 1, 0))
                .withMessageContaining("needs an adaptive-core pool");
    }

    @Test
    void nullsAreRejectedAtOnce() {
        ElasticExecutorBuilder builder = ElasticExecutor.eager();
        assertThatNullPointerException().isThrownBy(() -> builder.name(null));
        assertThatNullPointerException().isThrownBy(() -> builder.alive(null));
        assertThatNullPointerException().isThrownBy(() -> builder.threadFactory(null));
        assertThatNullPointerException().isThrownBy(() -> builder.rejectionHandler(null));
        assertThatNullPointerException().isThrownBy(() -> builder.failureLogger(null));
    }

    @Test
    void theOrderOfSettingsDoesNotMatterAndABuiltPoolIsOnItsOwn() {
        ElasticExecutorBuilder builder =
                ElasticExecutor.aggressive().coreThreads(300).threads(400);
        ElasticExecutor first = rig.own(builder.build());
        ElasticExecutor second = rig.own(builder.threads(500).build());
        assertThat(first.getMaximumPoolSize()).isEqualTo(400);
        assertThat(second.getMaximumPoolSize()).isEqualTo(500);
    }

    @Test
    void aKeepAliveBeyondALongMeansForEver() {
        ElasticExecutor pool = rig.own(ElasticExecutor.eager()
                .alive(Duration.ofSeconds(Long.MAX_VALUE, 999_999_999))
                .build());
        assertThat(pool.getKeepAliveTime(NANOSECONDS)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aNameIsTrimmedAndKeptToOneLine() {
        ElasticExecutor pool =
                rig.own(ElasticExecutor.eager().name(" or\nders\u00a0").build());
        assertThat(pool.getName()).startsWith("or").endsWith("ders").doesNotContain("\n");
    }

    @Test
    void failuresGoToJavaUtilLoggingByDefault() throws Exception {
        Logger logger = Logger.getLogger(ElasticExecutor.class.getName());
        CompletableFuture<LogRecord> logged = new CompletableFuture<>();
        logger.setFilter(entry -> !(entry.getMessage().contains(rig.name) && logged.complete(entry)));
        try {
            rig.own(ElasticExecutor.eager().name(rig.name).build()).execute(() -> Integer.parseInt("x"));
            LogRecord entry = Rig.resultOf(logged);
            assertThat(entry.getLevel()).isEqualTo(Level.SEVERE);
            assertThat(entry.getThrown()).isInstanceOf(NumberFormatException.class);
        } finally {
            logger.setFilter(null);
        }
    }
}

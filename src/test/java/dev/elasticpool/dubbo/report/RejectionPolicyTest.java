package dev.elasticpool.dubbo.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.fixture.LogCapture;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.event.ThreadPoolExhaustedListener;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RejectionPolicyTest {
    private static final String NAME = "../refusing";

    private final LogCapture log = new LogCapture();
    private final Semaphore gate = new Semaphore(0);
    private OverloadLog refusals;
    private RejectionPolicy policy;
    private ElasticExecutor pool;

    @TempDir
    Path folder;

    @BeforeAll
    static void bePatient() {
        Awaitility.setDefaultTimeout(60, TimeUnit.SECONDS);
    }

    @AfterEach
    void stop() throws InterruptedException {
        gate.release(1000);
        pool.shutdown();
        assertThat(pool.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith(NAME)));
        log.close();
    }

    /** Ten threads, nine of them stuck in one method. */
    private void saturate(int queues, String dumpEnable, Path dumps) {
        URL url = URL.valueOf("dubbo://127.0.0.1:20880/service")
                .addParameter("dump.enable", dumpEnable)
                .addParameter("dump.directory", dumps.toString());
        pool = ElasticExecutor.eager().name(NAME).threads(10).queues(queues).build();
        refusals = new OverloadLog("20880", Pool.behind(pool), url);
        refusals.records.configure(
                Settings.resolve(PoolKind.EAGER, Layer.parse(url.getParameters(), Source.CONFIGURATION)));
        policy = new RejectionPolicy(url, refusals);
        pool.setRejectedExecutionHandler(policy);
        pool.execute(this::stuckElsewhere);
        for (int i = 0; i < 9; i++) {
            pool.execute(this::stuckInDatabase);
        }
        await().until(() -> new StackReport(Pool.behind(pool)).groups().size() == 2 && gate.getQueueLength() == 10);
    }

    private void stuckElsewhere() {
        gate.acquireUninterruptibly();
    }

    private void stuckInDatabase() {
        gate.acquireUninterruptibly();
    }

    private int submitFromThreads(int threads, int each) throws InterruptedException {
        AtomicInteger thrown = new AtomicInteger();
        List<Thread> submitters = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            submitters.add(new Thread(() -> {
                for (int task = 0; task < each; task++) {
                    try {
                        pool.execute(() -> {});
                    } catch (RejectedExecutionException refused) {
                        thrown.incrementAndGet();
                    }
                }
            }));
        }
        submitters.forEach(Thread::start);
        for (Thread submitter : submitters) {
            submitter.join();
        }
        return thrown.get();
    }

    private long loggedRefusals() {
        return log.lines("EXHAUSTED").stream()
                .mapToLong(line -> Long.parseLong(line.replaceAll("(?s).* (\\d+) refused since.*", "$1")))
                .sum();
    }

    private static List<File> files(Path directory) {
        File[] files = directory.toFile().listFiles();
        return files == null ? List.of() : List.of(files);
    }

    @Test
    void theMessageIsDubbos() {
        saturate(0, "false", folder);
        assertThatThrownBy(() -> pool.execute(() -> {}))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageStartingWith("Thread pool is EXHAUSTED! Thread Name: ../refusing, Pool Size: 10 (active: 10,"
                        + " core: 0, max: 10, largest: 10), Task: 10 (completed: 0), Executor status:(isShutdown:false,"
                        + " isTerminated:false, isTerminating:false), in dubbo://127.0.0.1:20880!");
    }

    @Test
    void refusalsThrownCountedLoggedAndAnnouncedAreEqual() throws Exception {
        saturate(100, " False ", folder);
        ThreadPoolExhaustedListener broken = mock(ThreadPoolExhaustedListener.class);
        ThreadPoolExhaustedListener sound = mock(ThreadPoolExhaustedListener.class);
        doThrow(new IllegalStateException("broken")).when(broken).onEvent(any());
        policy.addThreadPoolExhaustedEventListener(broken);
        policy.addThreadPoolExhaustedEventListener(sound);
        long start = System.nanoTime();

        assertThat(submitFromThreads(4, 100)).isEqualTo(300);

        await().until(() -> loggedRefusals() == 300);
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        assertThat(log.lines("EXHAUSTED").size()).isLessThanOrEqualTo((int) seconds + 1);
        assertThat(pool.getStatistics().refused()).isEqualTo(300);
        assertThat(refusals.refusals()).isEqualTo(300);
        verify(sound, times(300)).onEvent(any());
        await().until(() -> !log.lines("exhaustion listener").isEmpty());
        assertThat(files(folder)).isEmpty();

        policy.removeThreadPoolExhaustedEventListener(sound);
        submitFromThreads(1, 1);
        verify(sound, times(300)).onEvent(any());
    }

    @Test
    void anOverloadHasOneLineAtItsStartAndOneAtItsEnd() throws Exception {
        saturate(0, "false", folder);
        for (int report = 1; report <= 2; report++) {
            submitFromThreads(1, 4);
            await().until(() -> loggedRefusals() == refusals.refusals());
        }
        gate.release(10);
        pool.shutdown(); // Cuts short the wait for a quiet time.

        assertThat(log.awaitLine(NAME + ": the overload ended")).contains("0 calls were shed, 8 were refused");
        assertThat(log.lines(NAME + ": an overload began"))
                .singleElement()
                .asString()
                .contains("Busy threads: 10");
    }

    @Test
    void aSubmitAfterShutdownIsNoOverload() {
        saturate(0, "true", folder);
        ThreadPoolExhaustedListener listener = mock(ThreadPoolExhaustedListener.class);
        policy.addThreadPoolExhaustedEventListener(listener);
        pool.shutdown();

        assertThatThrownBy(() -> pool.execute(() -> {}))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("has been shut down")
                .hasMessageNotContaining("EXHAUSTED");

        verifyNoInteractions(listener);
        assertThat(refusals.refusals()).isZero();
        assertThat(files(folder)).isEmpty();
    }

    @Test
    void theDumpNamesTheCommonestMethodFirstAndCoversOnlyWorkers() throws Exception {
        saturate(0, "true", folder);
        submitFromThreads(1, 1);
        await().until(() -> !log.lines("Stacks are in").isEmpty());

        assertThat(files(folder)).singleElement().matches(file -> file.getName().startsWith("Dubbo_JStack.log."));
        List<String> dump = Files.readAllLines(files(folder).get(0).toPath());
        assertThat(dump.get(0)).startsWith("Pool 20880: Busy threads: 10");
        assertThat(dump)
                .filteredOn(line -> line.contains("such as"))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("9 of 10").contains("stuckInDatabase"),
                        second -> assertThat(second).startsWith("1 of 10").contains("stuckElsewhere"));
    }

    @Test
    void aRecordThatCouldNotBeWrittenIsReportedOnceAndWrittenWhenItCanBe() throws Exception {
        Path dumps = Files.createFile(folder.resolve("dumps"));
        saturate(0, "true", dumps);
        submitFromThreads(32, 1);
        await().until(() -> log.lines("could not be written").size() == 1 && loggedRefusals() == 32);
        Files.delete(dumps);

        gate.release(10);
        pool.shutdown();

        log.awaitLine(NAME + ": the overload ended");
        assertThat(refusals.records.list())
                .singleElement()
                .satisfies(record -> assertThat(record.ended).contains("32 were refused", "The pool was shut down."));
        assertThat(files(dumps)).hasSize(1);
        assertThat(log.lines("could not be written")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"second, 0", "first/../first, 1"})
    void aRecordFollowsAChangeOfFolder(String next, int leftInFirst) throws Exception {
        saturate(0, "true", folder.resolve("first"));
        submitFromThreads(1, 1);
        log.awaitLine("Stacks are in");

        Map<String, String> moved =
                Map.of("dump.directory", folder.resolve(next).toString());
        refusals.records.configure(Settings.resolve(PoolKind.EAGER, Layer.parse(moved, Source.COMMAND)));
        gate.release(10);
        pool.shutdown();

        log.awaitLine(NAME + ": the overload ended");
        assertThat(refusals.records.list())
                .singleElement()
                .satisfies(record -> assertThat(record.ended).contains("1 were refused"));
        assertThat(files(folder.resolve("first"))).hasSize(leftInFirst);
    }

    @Test
    void oldRecordsGiveWayTheShortestFirstAndOtherFilesStay() throws Exception {
        List<Path> kept = new ArrayList<>();
        kept.add(Files.writeString(folder.resolve("Dubbo_JStack.log.2001-01-01_00-00-00"), "Dubbo's own"));
        kept.add(Files.write(folder.resolve("Dubbo_JStack.log.2001-binary.20880"), new byte[] {-1, -2}));
        kept.add(oldRecord("another.Service", 0, 1));
        kept.add(oldRecord("20880", 1, 3600));
        Path oldestShortOne = oldRecord("20880", 2, 1);
        for (int number = 3; number <= Records.MOST_RECORDS; number++) {
            kept.add(oldRecord("20880", number, 1));
        }
        saturate(0, "true", folder);

        submitFromThreads(1, 1);

        await().until(() -> !Files.exists(oldestShortOne));
        assertThat(kept).allMatch(Files::exists);
        assertThat(refusals.records.list()).hasSize(Records.MOST_RECORDS);
    }

    private Path oldRecord(String poolId, int number, int seconds) throws IOException {
        return Files.writeString(
                folder.resolve("Dubbo_JStack.log.2001-01-01_00-00-00.%03d.20880".formatted(number)),
                "Pool %s: headline\nBegan: then\nEnded: later, after %d s.\n".formatted(poolId, seconds));
    }

    @Test
    void aRecordOfDeepAndDifferentStacksIsCut() throws Exception {
        saturate(0, "true", folder);
        pool.setMaximumPoolSize(30);
        for (int i = 0; i < 20; i++) {
            int depth = 500 + i;
            pool.execute(() -> descend(depth));
        }
        await().until(() -> gate.getQueueLength() == 30);

        submitFromThreads(1, 1);

        log.awaitLine("Stacks are in");
        Path record = refusals.records.list().get(0).file;
        assertThat(Files.size(record)).isBetween(Records.MOST_BYTES - 1000L, (long) Records.MOST_BYTES);
        assertThat(Files.readString(record)).contains("9 of 30 busy workers").endsWith("(The rest is left out.)\n");
    }

    private void descend(int depth) {
        if (depth == 0) {
            stuckElsewhere();
        } else {
            descend(depth - 1);
        }
    }
}

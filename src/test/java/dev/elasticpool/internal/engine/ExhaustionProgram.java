package dev.elasticpool.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.elasticpool.executor.Builders;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import dev.elasticpool.internal.pool.Rig;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Runs one pool out of threads or heap, in a JVM of its own. Exits with 0 only if every check held. */
final class ExhaustionProgram {
    /** No system can map a stack of a pebibyte, so the JVM fails just as it does at a limit on threads. */
    private static final long IMPOSSIBLE_STACK_BYTES = 1L << 50;

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Queue<Throwable> logged = new ConcurrentLinkedQueue<>();
    private final AtomicLong ran = new AtomicLong();
    private final ElasticExecutor pool;
    private CompletableFuture<Void> gate = new CompletableFuture<>();
    private long accepted;
    private volatile boolean threadsRefused;
    private volatile byte[] garbage;

    private ExhaustionProgram(ElasticExecutorBuilder builder) {
        pool = builder.name("starved")
                .failureLogger((message, failure) -> logged.add(failure))
                .threadFactory(worker -> {
                    Thread thread = new Thread(null, worker, "worker", threadsRefused ? IMPOSSIBLE_STACK_BYTES : 0);
                    thread.setDaemon(true);
                    return thread;
                })
                .build();
    }

    public static void main(String[] args) throws InterruptedException {
        ElasticExecutorBuilder builder = Builders.of(PoolKind.valueOf(args[1])).coreThreads(2);
        switch (args[0]) {
            case "threads" -> new ExhaustionProgram(builder.threads(8).queues(3)).runOutOfThreads();
            case "heap" -> new ExhaustionProgram(builder.threads(2).queues(-1)).runOutOfHeap();
            case "crowded" -> new ExhaustionProgram(builder.threads(2).queues(-1)).shareTheHeap();
            case "garbage" -> new ExhaustionProgram(builder.threads(2).queues(-1)).makeGarbage();
            case "both" -> new ExhaustionProgram(builder.queues(-1)).runOutOfBoth();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private void runOutOfThreads() throws InterruptedException {
        threadsRefused = true;
        assertThat(offer(0)).isEqualTo("Pool starved refused a task: no new thread could be started");
        threadsRefused = false;
        assertThat(offer(0)).isNull();
        await().atMost(PATIENCE).until(() -> Rig.engine(pool).roster().workers().size() == 1);
        threadsRefused = true;
        assertThat(fill(0)).endsWith(RefusalReason.NO_THREAD.explanation());
        assertThat(accepted).as("one running, and a full queue").isBetween(4L, 5L);
        await().atMost(PATIENCE).until(() -> !logged.isEmpty());
        assertThat(logged).allMatch(OutOfMemoryError.class::isInstance);

        threadsRefused = false;
        // No task ends and none is submitted: the pool must retry by itself.
        await().atMost(PATIENCE).until(() -> ran.get() == accepted);
        assertThat(fill(0)).endsWith(RefusalReason.FULL.explanation());
        assertThat(accepted).isEqualTo(8 + 3);
        finish();
    }

    private void runOutOfHeap() throws InterruptedException {
        for (int episode = 0; episode < 2; episode++) {
            long before = accepted;
            // Garbage from the last episode may count as use until it is collected, which these tries bring about.
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(PATIENCE)
                    .until(() -> {
                        for (int i = 0; i < 100; i++) {
                            offer(1024);
                        }
                        return accepted - before > 1000;
                    });
            assertThat(fill(1024)).isEqualTo("Pool starved refused a task: " + RefusalReason.HEAP_SHORT.explanation());
            for (int i = 0; i < 50_000; i++) {
                offer(1024); // More than the whole heap, if the guard let it in.
            }
            assertThat((accepted - before) * 1024)
                    .as("bytes queued")
                    .isGreaterThan(Runtime.getRuntime().maxMemory() / 3);
            drain();
            assertThat(offer(1024)).as("refusal after the backlog is gone").isNull();
        }
        assertThat(logged).isEmpty();
        finish();
    }

    private void shareTheHeap() throws InterruptedException {
        Runtime runtime = Runtime.getRuntime();
        List<byte[]> live = new ArrayList<>();
        System.gc();
        long wanted = (long) (0.7 * runtime.maxMemory()) - (runtime.totalMemory() - runtime.freeMemory());
        for (long bytes = 0; bytes < wanted; bytes += 1024) {
            live.add(new byte[1000]);
        }
        System.gc();
        for (int task = 0; task < 40; task++) {
            for (int i = 0; i < 2000; i++) {
                garbage = new byte[1000];
            }
            assertThat(offer(garbage.length)).as("refusal of task %d", task).isNull();
        }
        assertThat(fill(16 * 1024)).endsWith(RefusalReason.HEAP_SHORT.explanation());
        for (int i = 0; i < 10_000; i++) {
            offer(16 * 1024); // More than the whole heap, if the guard let it in.
        }
        finish();
        Reference.reachabilityFence(live);
    }

    /** Half the heap is live, and bursts of tiny tasks keep the collector busy. */
    private void makeGarbage() throws InterruptedException {
        List<byte[]> live = new ArrayList<>();
        while (live.size() * 16_384L < Runtime.getRuntime().maxMemory() / 2) {
            live.add(new byte[16_384]);
        }
        for (int burst = 0; burst < 100; burst++) {
            CountDownLatch done = new CountDownLatch(2000);
            for (int task = 0; task < 2000; task++) {
                pool.execute(() -> {
                    garbage = new byte[10_000];
                    done.countDown();
                });
            }
            done.await();
        }
        assertThat(pool.getStatistics().refused()).isZero();
        Reference.reachabilityFence(live);
    }

    private void runOutOfBoth() throws InterruptedException {
        assertThat(offer(0)).isNull();
        threadsRefused = true;
        assertThat(fill(16 * 1024)).endsWith(RefusalReason.HEAP_SHORT.explanation());
        finish();
    }

    /** Submits a task that holds {@code bytes} and waits at the gate. Returns the refusal's message, or null. */
    private String offer(int bytes) {
        byte[] payload = new byte[bytes];
        CompletableFuture<Void> current = gate;
        try {
            pool.execute(() -> {
                ran.addAndGet(payload.length == bytes ? 1 : 0);
                current.join();
            });
        } catch (RejectedExecutionException refusal) {
            return refusal.getMessage();
        }
        accepted++;
        return null;
    }

    private String fill(int bytes) {
        String refusal = null;
        while (refusal == null) {
            refusal = offer(bytes);
        }
        return refusal;
    }

    private void drain() {
        gate.complete(null);
        await().atMost(PATIENCE).until(() -> pool.getSubmittedTaskCount() == 0);
        assertThat(ran.get()).as("tasks run").isEqualTo(accepted);
        gate = new CompletableFuture<>();
    }

    private void finish() throws InterruptedException {
        drain();
        pool.shutdown();
        assertThat(pool.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        assertThat(pool.getCompletedTaskCount()).isEqualTo(accepted);
    }
}

package dev.elasticpool.internal.pool;

import static dev.elasticpool.fixture.Calls.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.elasticpool.executor.Builders;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalHandler;
import dev.elasticpool.internal.engine.RefusalReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ThrowingRunnable;

/** One pool's random life. The seed fixes the settings and each driver's operations, but not the interleaving. */
final class PropertyRound {
    private static final int DRIVERS = 3;
    private static final int OPERATIONS = 120;
    private static final int MOST_THREADS = 6;
    private static final long[] ALIVE_NANOS = {0, 2_000_000, Long.MAX_VALUE, Long.MAX_VALUE};
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final SplittableRandom seeds;
    private final ElasticExecutor pool;
    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final AtomicInteger blocked = new AtomicInteger();
    private final AtomicInteger ran = new AtomicInteger();
    private final AtomicInteger thrown = new AtomicInteger();
    private final AtomicInteger logged = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private final AtomicInteger startsToFail = new AtomicInteger();
    private volatile CompletableFuture<Void> gate = new CompletableFuture<>();
    private volatile boolean stopping;

    PropertyRound(long seed) {
        seeds = new SplittableRandom(seed);
        PoolKind kind = PoolKind.values()[Math.floorMod(seed, PoolKind.values().length)];
        ElasticExecutorBuilder builder = Builders.of(kind)
                .threads(1 + seeds.nextInt(MOST_THREADS))
                .queues(seeds.nextInt(8))
                .threadFactory(this::newThread)
                .rejectionHandler(new Refusals())
                .failureLogger((message, failure) -> logged.addAndGet(failure instanceof TaskFailure ? 1 : 0));
        if (kind == PoolKind.ADAPTIVE_CORE && seeds.nextBoolean()) {
            builder.backlogPolicy(Duration.ofMillis(1), 1, 2);
        }
        pool = builder.build();
    }

    void play() throws Exception {
        try {
            drive(false);
            checkNothingWaitsNeedlessly();
            checkCapacityIsExact();
            gate.complete(null);
            eventually(() -> assertThat(pool.getSubmittedTaskCount()).as("load").isZero());
            gate = new CompletableFuture<>();
            drive(true);
        } finally {
            gate.complete(null);
            pool.shutdown();
        }
        checkTheEnd();
    }

    private void drive(boolean shutDown) throws Exception {
        List<FutureTask<Void>> drivers = new ArrayList<>();
        for (int i = 0; i < DRIVERS; i++) {
            SplittableRandom random = seeds.split();
            FutureTask<Void> driver = new FutureTask<>(() -> operate(random, shutDown), null);
            drivers.add(driver);
            new Thread(driver, "driver-" + i).start();
        }
        for (FutureTask<Void> driver : drivers) {
            driver.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        startsToFail.set(0);
    }

    private void operate(SplittableRandom random, boolean shutDown) {
        int shutDownAt = shutDown ? OPERATIONS / 2 + random.nextInt(OPERATIONS / 2) : -1;
        for (int step = 0; step < OPERATIONS; step++) {
            if (step != shutDownAt) {
                operateOnce(random);
            } else if (random.nextInt(3) == 0) {
                stopping = true;
                pool.shutdownNow().forEach(PropertyRound::account);
            } else {
                pool.shutdown();
            }
        }
    }

    private void operateOnce(SplittableRandom random) {
        switch (random.nextInt(20)) {
            case 0 -> submit(random.nextInt(4) == 0 ? blocking() : Thread::yield);
            case 1 -> submit(this::fail);
            case 2 -> submit(() -> Thread.currentThread().interrupt());
            case 3 -> submit(() -> submit(() -> {}));
            case 4 -> resize(random);
            case 5 -> pool.setMaximumPoolSize(1 + random.nextInt(MOST_THREADS));
            case 6 -> startsToFail.set(random.nextInt(3));
            case 7 -> account(pool.getQueue().poll());
            case 8 -> {
                Task task = submit(() -> {});
                account(pool.remove(task) ? task : null);
            }
            case 9 -> {
                List<Runnable> drained = new ArrayList<>();
                pool.getQueue().drainTo(drained, 2);
                drained.forEach(PropertyRound::account);
            }
            case 10, 11, 12 -> Thread.yield();
            default -> submit(() -> {});
        }
    }

    private void resize(SplittableRandom random) {
        int most = 1 + random.nextInt(MOST_THREADS);
        int core = random.nextInt(most + 1);
        int queues = random.nextInt(-1, 12);
        long alive = ALIVE_NANOS[random.nextInt(ALIVE_NANOS.length)];
        Pool.behind(pool).change(draft -> {
            draft.threads = most;
            draft.coreThreads = core;
            draft.queues = queues;
            draft.aliveNanos = alive;
        });
    }

    /** With no further call to the pool, only blocked tasks may remain, and those that the limit keeps behind them. */
    private void checkNothingWaitsNeedlessly() {
        eventually(() -> {
            int running = blocked.get();
            int queued = (int)
                    tasks.stream().filter(task -> task.outcomes.get() == 0).count();
            assertThat(pool.getSubmittedTaskCount()).as("load").isEqualTo(running + queued);
            assertThat(running)
                    .as("running")
                    .isGreaterThanOrEqualTo(
                            Math.min(running + queued, Pool.behind(pool).engine.limit()));
            assertThat(pool.getPoolSize())
                    .as("workers")
                    .isBetween(
                            running, Math.max(running, Pool.behind(pool).engine.limit()));
        });
    }

    private void checkCapacityIsExact() {
        Pool.behind(pool).change(draft -> {
            draft.threads = MOST_THREADS;
            draft.queues = 3;
        });
        gate.complete(null);
        eventually(() -> assertThat(pool.getSubmittedTaskCount()).as("load").isZero());
        gate = new CompletableFuture<>();
        for (int held = 0; held < MOST_THREADS + 3; held++) {
            assertThat(submit(blocking()).refusal)
                    .as("refusal at load %d", held)
                    .isNull();
        }
        assertThat(submit(blocking()).refusal).isEqualTo(RefusalReason.FULL);
        checkNothingWaitsNeedlessly();
    }

    private void checkTheEnd() throws InterruptedException {
        assertThat(pool.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("termination of %s", pool)
                .isTrue();
        for (Thread thread : threads) {
            thread.join(PATIENCE.toMillis());
            assertThat(thread.isAlive()).as("a worker outlived the pool").isFalse();
        }
        assertThat(violations).isEmpty();
        assertThat(tasks.stream().map(task -> task.outcomes.get()).distinct())
                .as("outcomes of each submission")
                .containsExactly(1);
        assertThat(pool.getCompletedTaskCount()).as("completed").isEqualTo(ran.get());
        assertThat(pool.getStatistics().refused()).as("refused").isEqualTo(refused.get());
        assertThat(logged.get()).as("failures logged").isEqualTo(thrown.get());
        assertThat(pool.getLargestPoolSize()).as("largest size").isBetween(1, MOST_THREADS);
        assertThat(pool.getSubmittedTaskCount()).as("load").isZero();
        assertThat(pool.getPoolSize()).as("workers").isZero();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    private Runnable blocking() {
        CompletableFuture<Void> current = gate;
        return () -> {
            blocked.incrementAndGet();
            current.join();
            blocked.decrementAndGet();
        };
    }

    private void fail() {
        thrown.incrementAndGet();
        throw new TaskFailure();
    }

    private Task submit(Runnable body) {
        Task task = new Task(body);
        tasks.add(task);
        boolean wasShutDown = pool.isShutdown();
        Refusals.LAST.remove();
        pool.execute(task);
        task.refusal = Refusals.LAST.get();
        if (task.refusal != null) {
            account(task);
            refused.addAndGet(task.refusal == RefusalReason.SHUT_DOWN ? 0 : 1);
        }
        if (task.refusal == RefusalReason.SHUT_DOWN ? !pool.isShutdown() : wasShutDown) {
            violations.add("the answer " + task.refusal + " does not fit the pool's state");
        }
        return task;
    }

    private static void account(Runnable task) {
        if (task != null) {
            ((Task) task).outcomes.incrementAndGet();
        }
    }

    private Thread newThread(Runnable worker) {
        int failure = startsToFail.getAndUpdate(left -> Math.max(0, left - 1));
        if (failure == 1) {
            return null;
        }
        Thread thread = new Thread(worker) {
            @Override
            public void start() {
                if (failure > 1) {
                    throw new OutOfMemoryError("unable to create native thread");
                }
                super.start();
            }
        };
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }

    private final class Task implements Runnable {
        private final AtomicInteger outcomes = new AtomicInteger();
        private final Runnable body;
        private RefusalReason refusal;

        Task(Runnable body) {
            this.body = body;
        }

        @Override
        public void run() {
            outcomes.incrementAndGet();
            ran.incrementAndGet();
            if (Thread.currentThread().isInterrupted() && !stopping) {
                violations.add("an interrupt reached the next task");
            }
            body.run();
        }
    }

    /** Hands the reason back to the submitting thread. */
    private static final class Refusals implements RefusalHandler {
        private static final ThreadLocal<RefusalReason> LAST = new ThreadLocal<>();

        @Override
        public void refuse(ThreadPoolExecutor refuser, Refusal refused) {
            RefusalReason reason = refused.reason;
            LAST.set(reason);
        }
    }

    private static final class TaskFailure extends Error {}
}

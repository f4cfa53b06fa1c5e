package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Stage.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.executor.Builders;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.pool.Stage.Gate;
import dev.elasticpool.internal.pool.Stage.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Builds a test's pools. Closing it checks that each can terminate, and that none of their threads is left. */
public final class Rig implements AutoCloseable {
    public static final Runnable NOTHING = () -> {};
    public static final Duration RETRY = Duration.ofNanos(Keeper.RETRY_NANOS);
    public static final Duration ALIVE = Duration.ofSeconds(1);

    private static final AtomicInteger NUMBER = new AtomicInteger();

    /** One call of the failure logger. */
    public record Failure(String message, Throwable cause) {}

    public final String name = "rig" + NUMBER.incrementAndGet();
    public final Stage stage = new Stage();
    public final List<Failure> failures = new CopyOnWriteArrayList<>();

    /** Every thread that {@link #newWorker} made. */
    public final List<Thread> workers = new CopyOnWriteArrayList<>();

    private final List<ThreadPoolExecutor> pools = new ArrayList<>();
    private final List<Thread> others = new ArrayList<>();
    private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

    public ElasticExecutorBuilder builder(PoolKind kind) {
        return Builders.of(kind)
                .name(name)
                .queues(0)
                .alive(ALIVE)
                .threadFactory(this::newWorker)
                .failureLogger((message, cause) -> failures.add(new Failure(message, cause)));
    }

    public Thread newWorker(Runnable worker) {
        Thread thread = new Thread(worker, name + "-worker");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> uncaught.add(cause));
        workers.add(thread);
        stage.enlist(thread);
        return thread;
    }

    /** Builds a pool on the stage's clock. */
    public ElasticExecutor staged(ElasticExecutorBuilder builder) {
        Gate firstPark = stage.trap(Point.PARK, thread -> thread.getName().endsWith("-keeper"));
        ElasticExecutor pool = own(Builders.build(builder, stage));
        others.add(firstPark.awaitArrivals(1));
        firstPark.open();
        stage.settle();
        return pool;
    }

    public ElasticExecutor staged(PoolKind kind, int threads, int queues) {
        return staged(builder(kind).threads(threads).queues(queues));
    }

    /** Builds a pool on the system's clock. */
    public ElasticExecutor real(PoolKind kind, int threads, int queues) {
        return own(builder(kind).threads(threads).queues(queues).build());
    }

    public <T extends ThreadPoolExecutor> T own(T pool) {
        pools.add(pool);
        return pool;
    }

    /** Submits tasks that block at the returned gate, and waits until all have started. */
    public Gate occupy(Executor pool, int tasks) {
        Gate gate = stage.gate();
        submitMany(pool, tasks, gate);
        gate.awaitArrivals(tasks);
        return gate;
    }

    /** Leaves a staged pool with that many idle workers. */
    public void warm(ElasticExecutor pool, int threads) {
        open(occupy(pool, threads));
    }

    /** Opens a gate of a staged pool, and waits for all that follows from it. */
    public void open(Gate gate) {
        gate.open();
        stage.settle();
    }

    /** Holds the next worker that comes to the point. */
    public Gate trapWorker(Point point) {
        return stage.trap(point, workers::contains);
    }

    /** Holds that many, each at a gate of its own. */
    public List<Gate> trapWorkers(Point point, int count) {
        return Stream.generate(() -> trapWorker(point)).limit(count).toList();
    }

    public <T> Future<T> inBackground(Callable<T> action) {
        FutureTask<T> result = new FutureTask<>(action);
        Thread thread = new Thread(result, name + "-caller");
        thread.setDaemon(true);
        others.add(thread);
        stage.enlist(thread);
        thread.start();
        return result;
    }

    /** Submits from another thread. The result says whether the pool accepted the task. */
    public Future<Boolean> submitInBackground(Executor pool, Runnable task) {
        return inBackground(() -> accepts(pool, task));
    }

    /** Holds the next background caller that comes to the point. */
    public Gate trapCaller(Point point) {
        return stage.trap(point, thread -> thread.getName().endsWith("-caller"));
    }

    public static Engine engine(ThreadPoolExecutor pool) {
        return Pool.behind(pool).engine;
    }

    public static Engine engine(Pool pool) {
        return pool.engine;
    }

    public static List<Thread> busyThreads(ThreadPoolExecutor executor) {
        Pool pool = Pool.behind(executor);
        return pool.threads().stream()
                .filter(task -> task.ageAt(pool.now()) >= 0)
                .map(task -> task.thread)
                .toList();
    }

    public static boolean accepts(Executor pool, Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (RejectedExecutionException refused) {
            return false;
        }
    }

    public static <T> T resultOf(Future<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, SECONDS);
    }

    public static void submitMany(Executor pool, int times, Runnable task) {
        for (int i = 0; i < times; i++) {
            pool.execute(task);
        }
    }

    public static void assertRefused(Executor pool, RefusalReason reason) {
        assertThatThrownBy(() -> pool.execute(NOTHING))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining(reason.explanation());
    }

    public static void assertTerminates(ThreadPoolExecutor pool) throws InterruptedException {
        assertThat(pool.awaitTermination(PATIENCE_SECONDS, SECONDS))
                .as("%s terminates", pool)
                .isTrue();
    }

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE_SECONDS, SECONDS)
                .untilAsserted(assertion);
    }

    @Override
    public void close() throws InterruptedException {
        stage.openAll();
        pools.forEach(ThreadPoolExecutor::shutdownNow);
        for (ThreadPoolExecutor pool : pools) {
            assertTerminates(pool);
        }
        others.addAll(workers);
        for (Thread thread : others) {
            thread.join(SECONDS.toMillis(PATIENCE_SECONDS));
            assertThat(thread.isAlive()).as("%s outlives its pool", thread).isFalse();
        }
        assertThat(uncaught).isEmpty();
    }
}

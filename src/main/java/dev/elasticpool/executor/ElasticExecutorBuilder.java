package dev.elasticpool.executor;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.RefusalHandler;
import dev.elasticpool.internal.pool.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Makes an {@link ElasticExecutor}. Start from {@link ElasticExecutor#eager()}, {@link ElasticExecutor#aggressive()} or
 * {@link ElasticExecutor#adaptiveCore()}. The defaults are those of the Dubbo pool of the same name. Values are checked
 * together by {@link #build()}, so their order does not matter.
 */
public final class ElasticExecutorBuilder {
    private final PoolKind kind;
    private final List<Consumer<PoolSpec>> settings = new ArrayList<>();
    private String name;
    private @Nullable ThreadFactory threadFactory;
    private @Nullable RejectedExecutionHandler rejectionHandler;
    private BiConsumer<String, Throwable> failureLogger = (message, failure) ->
            Logger.getLogger(ElasticExecutor.class.getName()).log(Level.SEVERE, message, failure);

    ElasticExecutorBuilder(PoolKind kind) {
        this.kind = kind;
        name = kind.label();
    }

    /** Names the pool in messages, and its threads unless a factory is given. The default is the pool's kind. */
    public ElasticExecutorBuilder name(String name) {
        this.name = UserText.printable(UserText.trim(name));
        return this;
    }

    /** Sets the most threads. The default is no maximum for an eager pool, and 200 for the others. */
    public ElasticExecutorBuilder threads(int threads) {
        return with(spec -> spec.threads = threads);
    }

    /** Sets how many threads stay when idle, which is also an adaptive pool's lowest limit. The default is 0. */
    public ElasticExecutorBuilder coreThreads(int coreThreads) {
        return with(spec -> spec.coreThreads = coreThreads);
    }

    /**
     * Sets how many tasks the pool holds beyond its most threads. Negative means as many as the heap has room for. The
     * default is 1,000 for an adaptive pool, and 0 for the others.
     */
    public ElasticExecutorBuilder queues(int queues) {
        return with(spec -> spec.queues = queues);
    }

    /** Sets how long a thread beyond the core may idle. The default is a minute. */
    public ElasticExecutorBuilder alive(Duration alive) {
        long nanos = nanos(alive);
        return with(spec -> spec.aliveNanos = nanos);
    }

    /**
     * Makes an adaptive pool follow its backlog, where by default it finds its size from its throughput. Each interval
     * it allows {@code step} more threads if more than {@code backlog} tasks wait, or if some wait and none finished,
     * and {@code step} fewer if none waits.
     *
     * @throws IllegalStateException if the pool is not adaptive
     */
    public ElasticExecutorBuilder backlogPolicy(Duration interval, int step, int backlog) {
        if (kind != PoolKind.ADAPTIVE_CORE) {
            throw new IllegalStateException("backlogPolicy needs an adaptive-core pool, and this is " + kind.label());
        }
        long nanos = nanos(interval);
        return with(spec -> {
            spec.backlogPolicy = true;
            spec.intervalNanos = nanos;
            spec.step = step;
            spec.backlog = backlog;
        });
    }

    /**
     * Makes the workers virtual threads, named after the pool. All limits hold as they do for platform threads. It needs
     * JDK 21 or later, and no {@link #threadFactory}. The default is false.
     */
    public ElasticExecutorBuilder virtualThreads(boolean virtualThreads) {
        return with(spec -> spec.virtualThreads = virtualThreads);
    }

    /** Sets what makes the workers. The default makes daemon threads, named after the pool. */
    public ElasticExecutorBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = Objects.requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /** Sets what happens to a refused task. The default throws a {@link RejectedExecutionException} that says why. */
    public ElasticExecutorBuilder rejectionHandler(RejectedExecutionHandler rejectionHandler) {
        this.rejectionHandler = Objects.requireNonNull(rejectionHandler, "rejectionHandler");
        return this;
    }

    /**
     * Sets where failed tasks and failed thread starts are logged, as a message that names the pool, and the cause. The
     * default is {@code java.util.logging}.
     */
    public ElasticExecutorBuilder failureLogger(BiConsumer<String, Throwable> failureLogger) {
        this.failureLogger = Objects.requireNonNull(failureLogger, "failureLogger");
        return this;
    }

    /**
     * Returns a new, running pool. It holds one daemon thread of its own until it is shut down.
     *
     * @throws IllegalArgumentException naming a bad setting, its value and what is allowed
     */
    public ElasticExecutor build() {
        return build(Platform.SYSTEM);
    }

    private ElasticExecutorBuilder with(Consumer<PoolSpec> setting) {
        settings.add(setting);
        return this;
    }

    ElasticExecutor build(Platform platform) {
        PoolSpec spec = PoolSpec.defaults(kind).with(copy -> {
            settings.forEach(setting -> setting.accept(copy));
            if (copy.virtualThreads && threadFactory != null) {
                throw PoolSpec.invalid("virtual-threads", true, "false for a pool that is given a threadFactory");
            }
        });
        return new ElasticExecutor(new Pool(
                name,
                spec,
                threadFactory == null ? daemonThreads(name) : threadFactory,
                rejectionHandler == null ? refuseWithReason(name) : rejectionHandler,
                failureLogger,
                platform));
    }

    private static ThreadFactory daemonThreads(String name) {
        AtomicInteger number = new AtomicInteger();
        return worker -> {
            Thread thread = new Thread(worker, name + "-thread-" + number.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    private static RefusalHandler refuseWithReason(String name) {
        return (pool, refused) -> {
            throw new RejectedExecutionException("Pool " + name + " refused a task: " + refused.reason.explanation());
        };
    }

    /** Saturates, where {@link Duration#toNanos} throws. */
    private static long nanos(Duration duration) {
        long whole = TimeUnit.SECONDS.toNanos(duration.getSeconds());
        return whole > Long.MAX_VALUE - duration.getNano() ? Long.MAX_VALUE : whole + duration.getNano();
    }
}

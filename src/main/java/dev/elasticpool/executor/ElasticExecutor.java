package dev.elasticpool.executor;

import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Pool;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A {@link ThreadPoolExecutor} that starts threads before it queues, and lets them go again.
 *
 * <p>It holds exactly {@code threads + queues} tasks, and starts them in the order of their submission. {@link
 * #execute} never runs the task itself, and takes no lock unless the pool serves a Dubbo provider.
 * It differs from the JDK's pool in these ways:
 *
 * <ul>
 *   <li>The core size only says how many threads stay when idle.
 *   <li>The core and maximum sizes can be set in either order: each moves the other out of its way.
 *   <li>A task that throws is logged, also one from {@code submit}, and its thread carries on.
 *   <li>Adding to {@link #getQueue()} submits the task.
 * </ul>
 *
 * <pre>{@code
 * ElasticExecutor pool = ElasticExecutor.eager().name("orders").threads(200).queues(1000).build();
 * }</pre>
 */
public final class ElasticExecutor extends ThreadPoolExecutor {
    // The superclass is here for its type, which Dubbo's gauges and other tools need, and for Java agents, which wrap
    // tasks inside its execute(). It is shut down from the start, so that it takes no lock, starts no thread, and hands
    // each task, wrapped, to its rejection handler.

    private final Pool pool;

    ElasticExecutor(Pool pool) {
        super(0, 1, 0, TimeUnit.NANOSECONDS, pool.queue(), (task, self) -> pool.execute(task));
        super.shutdown();
        this.pool = pool;
        pool.start(this);
    }

    /** Returns a builder for a pool that uses an idle thread, else starts one, and queues only at its maximum. */
    public static ElasticExecutorBuilder eager() {
        return new ElasticExecutorBuilder(PoolKind.EAGER);
    }

    /** Returns a builder for a pool that adds a thread with every task until it is at its maximum. */
    public static ElasticExecutorBuilder aggressive() {
        return new ElasticExecutorBuilder(PoolKind.AGGRESSIVE);
    }

    /** Returns a builder for a pool that grows as an eager one does, up to a limit that it moves by itself. */
    public static ElasticExecutorBuilder adaptiveCore() {
        return new ElasticExecutorBuilder(PoolKind.ADAPTIVE_CORE);
    }

    /** Returns the name that the pool goes by in messages. */
    public String getName() {
        return pool.name();
    }

    /** Returns the number of tasks that were accepted and have not finished. */
    public int getSubmittedTaskCount() {
        return pool.load().tasks();
    }

    /** Returns the pool's present figures. */
    public PoolStatistics getStatistics() {
        return new PoolStatistics(pool);
    }

    @Override
    public void execute(Runnable task) {
        if (!pool.executeIfFromTransport(Objects.requireNonNull(task, "task"))) {
            super.execute(task);
        }
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return newTaskFor(Executors.callable(task, result));
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new FutureTask<T>(task) {
            @Override
            protected void setException(Throwable failure) {
                super.setException(failure);
                if (!isCancelled()) {
                    pool.logFailure("ran a task that failed", failure);
                }
            }
        };
    }

    @Override
    public void shutdown() {
        pool.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return pool.stop();
    }

    @Override
    public boolean isShutdown() {
        return pool.isShutDown();
    }

    @Override
    public boolean isTerminating() {
        return isShutdown() && !isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return pool.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return pool.awaitTermination(timeout, unit);
    }

    @Override
    public void setThreadFactory(ThreadFactory threadFactory) {
        pool.setThreadFactory(Objects.requireNonNull(threadFactory, "threadFactory"));
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return pool.threadFactory();
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        pool.setRejectionHandler(Objects.requireNonNull(handler, "handler"));
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return pool.rejectionHandler();
    }

    /** Sets how many threads stay when idle, and raises the maximum to that if it is lower. */
    @Override
    public void setCorePoolSize(int size) {
        pool.changeBySetter(spec -> {
            spec.coreThreads = size;
            spec.threads = Math.max(spec.threads, size);
        });
    }

    /** Returns the configured core size. For an adaptive pool's moving limit see {@link PoolStatistics#limit()}. */
    @Override
    public int getCorePoolSize() {
        return pool.spec().coreThreads;
    }

    /** Sets the most threads, and lowers the core size to that if it is higher. */
    @Override
    public void setMaximumPoolSize(int size) {
        pool.changeBySetter(spec -> {
            spec.threads = size;
            spec.coreThreads = Math.min(spec.coreThreads, size);
        });
    }

    @Override
    public int getMaximumPoolSize() {
        return pool.spec().threads;
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        pool.changeBySetter(spec -> spec.aliveNanos = unit.toNanos(time));
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(pool.spec().aliveNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void allowCoreThreadTimeOut(boolean value) {
        pool.changeBySetter(spec -> spec.coreTimesOut = value);
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return pool.spec().coreTimesOut;
    }

    @Override
    public boolean prestartCoreThread() {
        return pool.prestart();
    }

    @Override
    public int prestartAllCoreThreads() {
        int started = 0;
        while (pool.prestart()) {
            started++;
        }
        return started;
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return pool.queue();
    }

    @Override
    public boolean remove(Runnable task) {
        return super.remove(task); // Where an agent wraps the task, to match the one that it wrapped before.
    }

    @Override
    public void purge() {
        pool.queue().removeIf(task -> task instanceof Future && ((Future<?>) task).isCancelled());
    }

    @Override
    public int getPoolSize() {
        return pool.load().threads;
    }

    @Override
    public int getActiveCount() {
        return pool.load().running;
    }

    @Override
    public int getLargestPoolSize() {
        return pool.largestSize();
    }

    @Override
    public long getTaskCount() {
        return pool.completed() + getSubmittedTaskCount();
    }

    @Override
    public long getCompletedTaskCount() {
        return pool.completed();
    }

    @Override
    public String toString() {
        String state = isTerminated() ? "terminated" : isShutdown() ? "shutting down" : "running";
        return getName() + "[" + pool.spec().kind.label() + ", " + state + ", " + getStatistics() + "]";
    }
}

package dev.elasticpool.executor;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ThreadPoolExecutor} that starts threads before it queues, and lets them go again.
 *
 * <p>It holds exactly {@code threads + queues} tasks, and starts them in the order of their submission. {@link
 * #execute} takes no lock and never runs the task itself. It differs from the JDK's pool in these ways:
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

    final Engine engine;
    final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();

    /** What the setters go through. Whoever manages the pool can replace it, to see and order their changes. */
    volatile Consumer<Consumer<PoolSpec.Draft>> setterRoute = this::changeSpec;

    private final String name;
    private final Platform platform;
    private final BiConsumer<String, Throwable> failureLogger;
    private final Tally tally;
    private final @Nullable Sizer sizer;
    private final Keeper keeper;
    private final QueueView queue;
    private final HeapGuard heap = new HeapGuard();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile ThreadFactory factory;
    private volatile RejectedExecutionHandler handler;

    ElasticExecutor(
            String name,
            PoolSpec spec,
            ThreadFactory factory,
            RejectedExecutionHandler handler,
            BiConsumer<String, Throwable> failureLogger,
            Platform platform) {
        super(0, 1, 0, TimeUnit.NANOSECONDS, new SynchronousQueue<>(), ElasticExecutor::submitWrapped);
        super.shutdown();
        this.name = name;
        this.factory = factory;
        this.handler = handler;
        this.failureLogger = failureLogger;
        this.platform = platform;
        long now = platform.nanoTime();
        tally = new Tally(now);
        sizer = spec.kind == PoolKind.ADAPTIVE_CORE ? new Sizer(spec, tally, now) : null;
        engine = new Engine(spec, sizer == null ? Integer.MAX_VALUE : sizer.wantedLimit(), new Host(), platform);
        queue = new QueueView(engine, task -> admit(task) == null);
        keeper = new Keeper(name, engine, sizer, platform, cause -> logFailure("could not start a thread", cause));
        keeper.start();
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
        return name;
    }

    /** Returns the number of tasks that were accepted and have not finished. */
    public int getSubmittedTaskCount() {
        return Counts.load(engine.counts());
    }

    /** Returns the pool's present figures. */
    public PoolStatistics getStatistics() {
        return new PoolStatistics(engine, tally, sizer == null ? "the maximum" : sizer.reason(), platform.nanoTime());
    }

    @Override
    public void execute(Runnable task) {
        super.execute(Objects.requireNonNull(task, "task"));
    }

    private static void submitWrapped(Runnable task, ThreadPoolExecutor pool) {
        ((ElasticExecutor) pool).admitOrRefuse(task);
    }

    private void admitOrRefuse(Runnable task) {
        Refusal refusal = admit(task);
        if (refusal == null) {
            return;
        }
        if (refusal != Refusal.SHUT_DOWN) {
            tally.refused.increment();
        }
        RejectedExecutionHandler current = handler;
        if (current instanceof Refusal.Handler) {
            ((Refusal.Handler) current).refuse(this, refusal);
        } else {
            current.rejectedExecution(task, this);
        }
    }

    private @Nullable Refusal admit(Runnable task) {
        if (engine.spec().queues < 0 && wouldWait() && !isShutdown() && heap.isShort()) {
            return Refusal.HEAP_SHORT;
        }
        Refusal refusal = engine.submit(task);
        keeper.taskAdmitted();
        return refusal;
    }

    /** Tasks also wait below the limit, when the system gives no more threads. */
    private boolean wouldWait() {
        long counts = engine.counts();
        return Counts.load(counts) >= engine.limit() || Counts.waiting(counts) > 0;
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
                    logFailure("ran a task that failed", failure);
                }
            }
        };
    }

    private void logFailure(String what, Throwable failure) {
        try {
            failureLogger.accept("Pool " + name + " " + what, failure);
        } catch (Throwable loggerFailure) {
            // There is nowhere left to report to, and the calling thread has tasks to serve.
        }
    }

    @Override
    public void shutdown() {
        engine.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return engine.stop();
    }

    @Override
    public boolean isShutdown() {
        return Counts.isShutDown(engine.counts());
    }

    @Override
    public boolean isTerminating() {
        return isShutdown() && !isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || terminated.await(timeout, unit);
    }

    @Override
    public void setThreadFactory(ThreadFactory threadFactory) {
        factory = Objects.requireNonNull(threadFactory, "threadFactory");
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return factory;
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        this.handler = Objects.requireNonNull(handler, "handler");
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return handler;
    }

    /** Sets how many threads stay when idle, and raises the maximum to that if it is lower. */
    @Override
    public void setCorePoolSize(int size) {
        setterRoute.accept(draft -> {
            draft.coreThreads = size;
            draft.threads = Math.max(draft.threads, size);
        });
    }

    /** Returns the configured core size. For an adaptive pool's moving limit see {@link PoolStatistics#limit()}. */
    @Override
    public int getCorePoolSize() {
        return engine.spec().coreThreads;
    }

    /** Sets the most threads, and lowers the core size to that if it is higher. */
    @Override
    public void setMaximumPoolSize(int size) {
        setterRoute.accept(draft -> {
            draft.threads = size;
            draft.coreThreads = Math.min(draft.coreThreads, size);
        });
    }

    @Override
    public int getMaximumPoolSize() {
        return engine.spec().threads;
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        setterRoute.accept(draft -> draft.aliveNanos = unit.toNanos(time));
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(engine.spec().aliveNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void allowCoreThreadTimeOut(boolean value) {
        setterRoute.accept(draft -> draft.coreTimesOut = value);
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return engine.spec().coreTimesOut;
    }

    void changeSpec(Consumer<PoolSpec.Draft> change) {
        engine.updateSpec(spec -> spec.with(change));
        keeper.nudge();
    }

    @Override
    public boolean prestartCoreThread() {
        return engine.prestart();
    }

    @Override
    public int prestartAllCoreThreads() {
        int started = 0;
        while (engine.prestart()) {
            started++;
        }
        return started;
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    @Override
    public boolean remove(Runnable task) {
        return queue.remove(task);
    }

    @Override
    public void purge() {
        queue.removeIf(task -> task instanceof Future && ((Future<?>) task).isCancelled());
    }

    @Override
    public int getPoolSize() {
        return Counts.workers(engine.counts());
    }

    @Override
    public int getActiveCount() {
        return Counts.running(engine.counts());
    }

    @Override
    public int getLargestPoolSize() {
        return engine.largest();
    }

    @Override
    public long getTaskCount() {
        return tally.completed() + getSubmittedTaskCount();
    }

    @Override
    public long getCompletedTaskCount() {
        return tally.completed();
    }

    @Override
    public String toString() {
        String state = isTerminated() ? "terminated" : isShutdown() ? "shutting down" : "running";
        return name + "[" + engine.spec().kind.label() + ", " + state + ", " + getStatistics() + "]";
    }

    private final class Host implements EngineHost {
        @Override
        public void startThread(Runnable worker) {
            // A factory that starts its own thread makes start() throw. The worker must run or fail, never both.
            AtomicBoolean decided = new AtomicBoolean();
            try {
                Thread thread = factory.newThread(() -> {
                    if (decided.compareAndSet(false, true)) {
                        worker.run();
                    }
                });
                Objects.requireNonNull(thread, "The thread factory returned null")
                        .start();
            } catch (RuntimeException | Error failure) {
                if (decided.compareAndSet(false, true)) {
                    throw failure;
                }
            }
        }

        @Override
        public void workerStarted() {
            CurrentTask.ofWorker(ElasticExecutor.this);
        }

        @Override
        public void run(Runnable task, long submittedAt) {
            CurrentTask current = CurrentTask.begin(ElasticExecutor.this, submittedAt);
            long start = platform.nanoTime();
            try {
                task.run();
            } catch (Throwable failure) {
                logFailure("ran a task that failed", failure);
            }
            // Recording may allocate, so it follows the task: a full heap must not lose one.
            long end = platform.nanoTime();
            tally.queueWaits.record(start - submittedAt, end);
            if (current.isShed()) {
                tally.shed.increment();
            } else {
                tally.runTimes.record(end - start, end);
                tally.served.increment();
            }
        }

        @Override
        public void workerFailed(Throwable cause) {
            keeper.workerFailed(cause);
        }

        @Override
        public void terminated() {
            keeper.nudge();
            termination.complete(null);
            terminated.countDown();
        }
    }
}

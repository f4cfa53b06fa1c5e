package dev.elasticpool.internal.pool;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Internal. What stands behind an {@code ElasticExecutor}: the engine, with its threads, figures and sizing. */
public final class Pool {
    final Engine engine;
    final DiscardGuard discards = new DiscardGuard();

    private final String name;
    private final Platform platform;
    private final BiConsumer<String, Throwable> failureLogger;
    private final TaskTotals totals;
    private final @Nullable Sizer sizer;
    private final FailureReporter reporter;
    private final Supervisor supervisor;
    private final QueueView queue;
    private final HeapGuard heap = new HeapGuard();
    private final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile ThreadFactory factory;
    private volatile RejectedExecutionHandler handler;
    private volatile Consumer<Refused> refusalListener = refused -> {};
    private volatile Consumer<Consumer<PoolSpec.Draft>> setterRoute = this::change;

    /** Held strongly: on JDK 8 an unreachable executor is finalised, which shuts it down. */
    private volatile @Nullable ThreadPoolExecutor executor;

    public Pool(
            String name,
            PoolSpec spec,
            ThreadFactory factory,
            RejectedExecutionHandler handler,
            BiConsumer<String, Throwable> failureLogger,
            Platform platform) {
        this.name = name;
        this.factory = factory;
        this.handler = handler;
        this.failureLogger = failureLogger;
        this.platform = platform;
        long now = platform.nanoTime();
        totals = new TaskTotals(now);
        sizer = spec.kind == PoolKind.ADAPTIVE_CORE ? new Sizer(spec, totals, now) : null;
        engine = new Engine(spec, sizer == null ? Integer.MAX_VALUE : sizer.wantedLimit(), new Host(), platform);
        queue = new QueueView(this);
        reporter = new FailureReporter(name, platform, cause -> logFailure("could not start a thread", cause));
        supervisor = new Supervisor(name, engine, sizer, platform, reporter);
    }

    /** Returns the pool behind an {@code ElasticExecutor}, whose public methods do not name this class. */
    public static Pool behind(ThreadPoolExecutor executor) {
        return ((QueueView) executor.getQueue()).pool;
    }

    /** Called once, by the executor that this pool stands behind. */
    public void start(ThreadPoolExecutor front) {
        executor = front;
        supervisor.start();
    }

    public ThreadPoolExecutor executor() {
        return Objects.requireNonNull(executor);
    }

    public String name() {
        return name;
    }

    // Tasks

    /** Accepts a task, or gives it to the rejection handler. */
    public void execute(Runnable task) {
        Refused refused = admit(task);
        if (refused == null) {
            return;
        }
        RejectedExecutionHandler current = handler;
        if (discards.isFutile(refused)) {
            DiscardGuard.giveUp(current, name, refused);
            return;
        }
        if (refused.reason != Refusal.SHUT_DOWN) {
            reporter.logIfStranded();
            totals.refused.increment();
            refusalListener.accept(refused);
        }
        if (current instanceof Refusal.Handler) {
            ((Refusal.Handler) current).refuse(executor(), refused);
        } else {
            discards.call(current, task, executor());
        }
    }

    /** Accepts a task and returns null, or returns why not. */
    @Nullable
    Refused admit(Runnable task) {
        if (spec().queues < 0) {
            long counts = engine.counts();
            if (wouldWait(counts) && !Counts.isShutDown(counts) && heap.isShort(Counts.waiting(counts))) {
                return new Refused(Refusal.HEAP_SHORT, load(counts));
            }
        }
        while (true) {
            Refusal refusal = engine.submit(task);
            supervisor.taskAdmitted();
            if (refusal == null) {
                return null;
            }
            // The figures of a refusal must bear it out, so room that has appeared since is used.
            long counts = engine.counts();
            if (refusal != Refusal.FULL || Counts.load(counts) >= spec().capacity) {
                return new Refused(refusal, load(counts));
            }
        }
    }

    /** Tasks also wait below the limit, when the system gives no more threads. */
    private boolean wouldWait(long counts) {
        return Counts.load(counts) >= engine.limit() || Counts.waiting(counts) > 0;
    }

    public BlockingQueue<Runnable> queue() {
        return queue;
    }

    /** Never throws. {@code what} completes "Pool NAME ...". */
    public void logFailure(String what, Throwable failure) {
        try {
            failureLogger.accept("Pool " + name + " " + what, failure);
        } catch (Throwable loggerFailure) {
            // There is nowhere left to report to, and the calling thread has tasks to serve.
        }
    }

    // Stopping

    public void shutdown() {
        engine.shutdown();
    }

    /** Shuts down, interrupts the running tasks and returns the queued ones. */
    public List<Runnable> stop() {
        return engine.stop();
    }

    public boolean isShutDown() {
        return Counts.isShutDown(engine.counts());
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || terminated.await(timeout, unit);
    }

    /** Runs a quick action that cannot fail, just before the pool reports itself terminated. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onTermination(Runnable action) {
        termination.thenRun(action);
    }

    // Settings

    public PoolSpec spec() {
        return engine.spec();
    }

    /** Checks a change as a whole, and applies it as a whole. */
    public void change(Consumer<PoolSpec.Draft> edit) {
        engine.updateSpec(spec -> spec.with(edit));
        supervisor.nudge();
    }

    /** Makes the change that one of {@code ThreadPoolExecutor}'s setters asks for, or has the pool's manager do so. */
    public void changeBySetter(Consumer<PoolSpec.Draft> edit) {
        setterRoute.accept(edit);
    }

    /** Lets whoever manages the pool see and order the setters' changes. */
    public void routeSetters(Consumer<Consumer<PoolSpec.Draft>> route) {
        setterRoute = route;
    }

    /** Tells a quick listener of each refusal for overload, whatever the rejection handler is. */
    public void onRefusal(Consumer<Refused> listener) {
        refusalListener = listener;
    }

    public ThreadFactory threadFactory() {
        return factory;
    }

    public void setThreadFactory(ThreadFactory factory) {
        this.factory = factory;
    }

    public RejectedExecutionHandler rejectionHandler() {
        return handler;
    }

    public void setRejectionHandler(RejectedExecutionHandler handler) {
        this.handler = handler;
    }

    /** Starts one worker if the pool is below its core size. */
    public boolean prestart() {
        return engine.prestart();
    }

    // Figures

    public PoolLoad load() {
        return load(engine.counts());
    }

    private PoolLoad load(long counts) {
        return new PoolLoad(Counts.workers(counts), Counts.running(counts), Counts.waiting(counts));
    }

    /** How many threads may run. */
    public int limit() {
        return engine.limit();
    }

    public String limitReason() {
        return sizer == null ? "the maximum" : sizer.reason();
    }

    public int largestSize() {
        return engine.roster().largest();
    }

    public TaskTotals totals() {
        return totals;
    }

    /** The time on the pool's clock. */
    public long now() {
        return platform.nanoTime();
    }

    /** Returns the worker threads that are not parked for want of work. */
    public List<Thread> busyThreads() {
        return engine.roster().workers().stream()
                .filter(worker -> worker.woken)
                .map(worker -> worker.thread)
                .collect(Collectors.toList());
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
            CurrentTask.ofWorker(Pool.this);
        }

        @Override
        public void run(Runnable task, long submittedAt) {
            CurrentTask current = CurrentTask.begin(Pool.this, submittedAt);
            long start = platform.nanoTime();
            try {
                task.run();
            } catch (Throwable failure) {
                logFailure("ran a task that failed", failure);
            }
            // Recording may allocate, so it follows the task: a full heap must not lose one.
            long end = platform.nanoTime();
            totals.queueWaits.record(start - submittedAt, end);
            if (current.isShed()) {
                totals.shed.increment();
            } else {
                totals.runTimes.record(end - start, end);
                totals.served.increment();
            }
        }

        @Override
        public void workerFailed(Throwable cause) {
            supervisor.workerFailed(cause);
        }

        @Override
        public void terminated() {
            supervisor.nudge();
            termination.complete(null);
            terminated.countDown();
        }
    }
}

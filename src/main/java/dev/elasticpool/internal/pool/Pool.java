package dev.elasticpool.internal.pool;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Internal. What stands behind an {@code ElasticExecutor}: the engine, with its threads, figures and sizing. */
public final class Pool {
    /** With the gate on, the tasks that may wait to be decoded. They do so only for want of a core. */
    private static final int MOST_UNDECODED = 1000;

    final Engine engine;
    final DiscardGuard discards = new DiscardGuard();
    final WorkerThreads threads;

    private final String name;
    private final Platform platform;
    private final BiConsumer<String, Throwable> failureLogger;
    private final TaskTotals totals;
    private final @Nullable Sizer sizer;
    private final FailureReporter reporter;
    private final Supervisor supervisor;
    private final Gate gate;
    private final QueueView queue;
    private final HeapGuard heap = new HeapGuard();
    private final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Executor transportDoor = AgentDoor.leadingTo(task -> execute(task, true));
    private volatile Predicate<Runnable> fromTransport = task -> false;
    private volatile @Nullable Overflow overflow;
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
        threads = new WorkerThreads(name, factory);
        this.handler = handler;
        this.failureLogger = failureLogger;
        this.platform = platform;
        long now = platform.nanoTime();
        totals = new TaskTotals(now);
        sizer = spec.kind == PoolKind.ADAPTIVE_CORE ? new Sizer(spec, totals, now) : null;
        engine = new Engine(spec, sizer == null ? Integer.MAX_VALUE : sizer.wantedLimit(), new Host(), platform);
        gate = new Gate(this);
        queue = new QueueView(this);
        reporter = new FailureReporter(name, platform, cause -> logFailure("could not start a thread", cause));
        supervisor = new Supervisor(name, engine, gate, sizer, platform, reporter);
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

    public Gate gate() {
        return gate;
    }

    /**
     * Names the tasks that decode calls, or handle connections and streams. They never wait at the gate.
     *
     * @param answerRefusals whether those that find the pool full are to run even so, marked as refused
     */
    public void serveTransport(Predicate<Runnable> isTransports, boolean answerRefusals) {
        fromTransport = isTransports;
        overflow = answerRefusals ? new Overflow(this) : null;
    }

    /** Executes a task if it is the transport's. This comes before any agent has wrapped it, which would hide that. */
    public boolean executeIfTransports(Runnable task) {
        boolean transports = fromTransport.test(task);
        if (transports) {
            transportDoor.execute(task);
        }
        return transports;
    }

    /** Accepts a task that is not the transport's, or gives it to the rejection handler. */
    public void execute(Runnable task) {
        execute(task, false);
    }

    private void execute(Runnable task, boolean transports) {
        Refused refused = admit(task, transports);
        if (refused == null) {
            return;
        }
        Overflow spill = overflow;
        boolean full = refused.reason == Refusal.FULL || refused.reason == Refusal.HEAP_SHORT;
        if (transports && full && spill != null && spill.offer(task, refused)) {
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
    Refused admit(Runnable task, boolean transports) {
        boolean gated = gate.isOn();
        if ((gated || spec().queues < 0) && isHeapShort(gated && !transports)) {
            return new Refused(Refusal.HEAP_SHORT, load());
        }
        if (gated && !transports) {
            Refusal refusal = gate.admit(task);
            supervisor.taskAdmitted();
            return refusal == null ? null : new Refused(refusal, load());
        }
        while (true) {
            Refusal refusal = engine.submit(task);
            supervisor.taskAdmitted();
            if (refusal == null) {
                return null;
            }
            // The figures of a refusal must bear it out, so room that has appeared since is used.
            long counts = engine.counts();
            if (refusal != Refusal.FULL || Counts.load(counts) >= capacity(spec())) {
                return new Refused(refusal, gate.load(counts));
            }
        }
    }

    private boolean isHeapShort(boolean atGate) {
        long counts = engine.counts();
        // Tasks also wait below the limit, when the system gives no more threads.
        boolean wouldWait = Counts.load(counts) >= engine.limit() || Counts.waiting(counts) > 0;
        return wouldWait
                && !Counts.isShutDown(counts)
                && heap.isShort(atGate ? load().waiting : Counts.waiting(counts));
    }

    private int capacity(PoolSpec spec) {
        return gate.isOn() ? (int) Math.min(Integer.MAX_VALUE, (long) spec.capacity + MOST_UNDECODED) : spec.capacity;
    }

    void nudgeSupervisor() {
        supervisor.nudge();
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
        return gate.stop();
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
        return threads.factory(spec().virtualThreads);
    }

    public void setThreadFactory(ThreadFactory factory) {
        threads.setFactory(spec().virtualThreads, factory);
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
        return gate.load(engine.counts());
    }

    /** How many threads may run. */
    public int limit() {
        return engine.limit();
    }

    public String limitReason() {
        return sizer == null ? "the maximum" : sizer.reason();
    }

    public int largestSize() {
        int largest = engine.roster().largest();
        // The spare threads run no handler beyond the limit.
        return gate.wasEverOn() && largest <= (long) spec().threads + Gate.SPARE_THREADS
                ? Math.min(largest, spec().threads)
                : largest;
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
        public void startThread(Runnable worker, boolean virtual) {
            threads.start(worker, virtual);
        }

        @Override
        public int capacity(PoolSpec spec) {
            return Pool.this.capacity(spec);
        }

        @Override
        public int spareThreads() {
            return gate.spareThreads();
        }

        @Override
        public void workerStarted() {
            CurrentTask.ofWorker(Pool.this);
        }

        @Override
        public void run(Runnable task, long submittedAt) {
            CurrentTask current = CurrentTask.begin(Pool.this, submittedAt);
            long start = platform.nanoTime();
            current.started(start);
            try {
                if (!gate.isOn() || task instanceof GatedTask) {
                    current.giveWay();
                }
                if (task instanceof GatedCall) {
                    gate.run((GatedCall) task, current);
                } else {
                    task.run();
                }
            } catch (Throwable failure) {
                logFailure("ran a task that failed", failure);
            }
            // Recording may allocate, so it follows the task: a full heap must not lose one.
            long end = platform.nanoTime();
            current.ended(end - start);
            if (current.served || current.shed) {
                totals.queueWaits.record(start - current.submittedAt(), end);
            }
            if (current.served) {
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

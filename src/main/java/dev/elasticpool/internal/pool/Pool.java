package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.engine.AgentDoor;
import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.EngineHost;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolLoad;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalHandler;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.engine.WorkerThreads;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.gate.GateHost;
import dev.elasticpool.internal.gate.Intake;
import dev.elasticpool.internal.gate.TaskRunner;
import dev.elasticpool.internal.gate.Transport;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Tally;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Internal. What stands behind an {@code ElasticExecutor}: the engine, with its threads, figures and sizing. */
public final class Pool {
    final Engine engine;
    final DiscardGuard discards = new DiscardGuard();

    private final WorkerThreads threads;
    private final String name;
    private final Platform platform;
    private final BiConsumer<String, Throwable> failureLogger;
    private final TaskRunner runner;
    private final @Nullable Sizer sizer;
    private final Reporter reporter;
    private final Keeper keeper;

    /** The tasks that were refused before any call in them was read. */
    private final Tally refusedTasks;

    private final QueueView queue;
    private final HeapGuard heap = new HeapGuard();
    private final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile RejectedExecutionHandler handler;
    private volatile Consumer<Refusal> refusalListener = refusal -> {};
    private volatile Consumer<Consumer<PoolSpec>> setterRoute = this::change;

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
        runner = new TaskRunner(platform, this::logFailure);
        sizer = spec.kind == PoolKind.ADAPTIVE_CORE ? new Sizer(spec, runner.tally, now) : null;
        engine = new Engine(spec, sizer == null ? Integer.MAX_VALUE : sizer.wantedLimit(), new Host(), platform);
        refusedTasks = Tally.ofCalls(now);
        queue = new QueueView(this);
        reporter = new Reporter(name, platform, this::logFailure);
        keeper = new Keeper(name, engine, runner, sizer, platform, reporter);
    }

    /** Returns the pool behind an {@code ElasticExecutor}, whose public methods do not name this class. */
    public static Pool behind(ThreadPoolExecutor executor) {
        return ((QueueView) executor.getQueue()).pool;
    }

    /** Called once, by the executor that this pool stands behind. */
    public void start(ThreadPoolExecutor front) {
        executor = front;
        keeper.start();
    }

    public ThreadPoolExecutor executor() {
        return Objects.requireNonNull(executor);
    }

    public String name() {
        return name;
    }

    // Tasks

    /** Null until a provider uses the pool. */
    public @Nullable Gate gate() {
        return runner.gate();
    }

    /** From now on, calls and the application's tasks need a slot. Once there is a gate, this only returns it. */
    public synchronized Gate openGate(Transport transport) {
        Gate gate = gate();
        if (gate == null) {
            gate = new Gate(engine, runner, transport, new Host(), platform);
            runner.runThrough(gate);
            engine.followLimit();
        }
        return gate;
    }

    /** Executes a task if it is the transport's. This comes before any agent has wrapped it, which would hide that. */
    public boolean executeIfFromTransport(Runnable task) {
        Gate gate = gate();
        Transport.Origin origin = gate == null ? Transport.Origin.APPLICATION : gate.intake.transport.originOf(task);
        if (gate == null || origin == Transport.Origin.APPLICATION) {
            return false;
        }
        Runnable wrapped = AgentDoor.wrap(task);
        RefusalReason reason = gate.intake.submit(task, wrapped, origin, isHeapShort());
        keeper.taskAdmitted();
        if (reason != null) {
            Refusal refusal = new Refusal(reason, load());
            boolean full = reason == RefusalReason.FULL || reason == RefusalReason.HEAP_SHORT;
            if (!full
                    || origin != Transport.Origin.MUST_DECODE
                    || !gate.intake.refuseOnceDecoded(task, wrapped, refusal)) {
                reject(wrapped, refusal);
            }
        }
        return true;
    }

    /** Accepts a task that is not the transport's, or gives it to the rejection handler. */
    public void execute(Runnable task) {
        Refusal refusal = admit(task);
        if (refusal != null) {
            reject(task, refusal);
        }
    }

    private void reject(Runnable task, Refusal refusal) {
        RejectedExecutionHandler current = handler;
        if (discards.isFutile(refusal)) {
            DiscardGuard.giveUp(current, name, refusal);
            return;
        }
        if (refusal.reason != RefusalReason.SHUT_DOWN) {
            reporter.logIfStranded();
            runner.tally.count(Outcome.REFUSED, now());
            refusedTasks.count(Outcome.REFUSED, now());
            refusalListener.accept(refusal);
        }
        if (current instanceof RefusalHandler) {
            ((RefusalHandler) current).refuse(executor(), refusal);
        } else {
            discards.call(current, task, executor());
        }
    }

    /** Accepts a task that is not the transport's and returns null, or returns why not. */
    @Nullable
    Refusal admit(Runnable task) {
        if (isHeapShort()) {
            return new Refusal(RefusalReason.HEAP_SHORT, load());
        }
        while (true) {
            Gate gate = gate();
            RefusalReason reason = gate == null ? engine.submit(task) : gate.intake.submit(task);
            keeper.taskAdmitted();
            if (reason == null) {
                return null;
            }
            // The figures of a refusal must bear it out, so room that has appeared since is used.
            long counts = engine.counts();
            if (reason != RefusalReason.FULL || gate != null || Counts.load(counts) >= spec().capacity()) {
                return new Refusal(reason, load(counts, gate));
            }
        }
    }

    /** Only a queue with no bound is guarded. */
    private boolean isHeapShort() {
        if (spec().queues >= 0) {
            return false;
        }
        long counts = engine.counts();
        // Tasks also wait below the limit, when the system gives no more threads.
        boolean wouldWait = Counts.load(counts) >= engine.limit() || Counts.waiting(counts) > 0;
        return wouldWait && !Counts.isShutDown(counts) && heap.isShort(load(counts, gate()).waiting);
    }

    public Reporter reporter() {
        return reporter;
    }

    /** Has the keeper call a quick watcher. That is given the time, and answers whether the pool is still in use. */
    public void watch(LongPredicate watcher) {
        keeper.watch(watcher);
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
        Gate gate = gate();
        return gate == null ? engine.stop() : gate.stop();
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
    public void change(Consumer<PoolSpec> edit) {
        engine.updateSpec(spec -> spec.with(edit));
        keeper.nudge();
    }

    /** Makes the change that one of {@code ThreadPoolExecutor}'s setters asks for, or has the pool's manager do so. */
    public void changeBySetter(Consumer<PoolSpec> edit) {
        setterRoute.accept(edit);
    }

    /** Lets whoever manages the pool see and order the setters' changes. */
    public void routeSetters(Consumer<Consumer<PoolSpec>> route) {
        setterRoute = route;
    }

    /** Tells a quick listener of each refusal for overload, whatever the rejection handler is. */
    public void onRefusal(Consumer<Refusal> listener) {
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
        return load(engine.counts(), gate());
    }

    static PoolLoad load(long counts, @Nullable Gate gate) {
        return gate == null
                ? new PoolLoad(Counts.workers(counts), Counts.running(counts), Counts.waiting(counts))
                : gate.load(counts);
    }

    /** How many threads may run. */
    public int limit() {
        return engine.limit();
    }

    public String limitReason() {
        return sizer == null ? "the maximum" : sizer.reason();
    }

    public int largestSize() {
        int largest = engine.largestSize();
        // The spare threads run no handler beyond the limit.
        return gate() != null && largest <= (long) spec().threads + Gate.SPARE_THREADS
                ? Math.min(largest, spec().threads)
                : largest;
    }

    public Tally tally() {
        return runner.tally;
    }

    /** Of the last five to ten seconds. It leaves out the calls that the gate refused. */
    public double refusedTasksPerSecond(long now) {
        return refusedTasks.perSecond(now).of(Outcome.REFUSED);
    }

    /** Returns the number of finished tasks, shed calls included. */
    public long completed() {
        return tally().total(Outcome.SERVED) + tally().total(Outcome.SHED);
    }

    /** The time on the pool's clock. */
    public long now() {
        return platform.nanoTime();
    }

    /** What each thread is doing, idle ones included. */
    public Collection<CurrentTask> threads() {
        return runner.threads();
    }

    /** How long the oldest task that waits for a worker has done so. Calls that wait for a slot are the gate's. */
    public long longestWait(long now) {
        return engine.longestWait(now);
    }

    private final class Host implements EngineHost, GateHost {
        @Override
        public void startThread(Runnable worker, boolean virtual) {
            threads.start(
                    () -> {
                        try {
                            worker.run();
                        } finally {
                            runner.workerEnded();
                        }
                    },
                    virtual);
        }

        @Override
        public void startThread(Runnable worker) {
            startThread(worker, false);
        }

        @Override
        public int capacity(PoolSpec spec) {
            long undecoded = gate() == null ? 0 : Intake.MOST_UNDECODED;
            return (int) Math.min(Integer.MAX_VALUE, spec.capacity() + undecoded);
        }

        @Override
        public int spareThreads() {
            Gate gate = gate();
            return gate == null ? 0 : gate.spareThreads();
        }

        @Override
        public void workerStarted(boolean virtual) {
            runner.workerStarted(virtual);
        }

        @Override
        public void run(Runnable task, long submittedAt) {
            runner.run(task, submittedAt);
        }

        @Override
        public void needsTicks() {
            keeper.nudge();
        }

        @Override
        public void report(String what, Throwable failure) {
            reporter.fault(what, failure);
        }

        @Override
        public void workerFailed(Throwable cause) {
            keeper.workerFailed(cause);
        }

        @Override
        public void terminated() {
            Gate gate = gate();
            if (gate != null) {
                gate.terminated();
            }
            keeper.nudge();
            termination.complete(null);
            terminated.countDown();
        }
    }
}

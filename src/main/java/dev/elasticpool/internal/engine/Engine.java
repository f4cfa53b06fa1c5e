package dev.elasticpool.internal.engine;

import static dev.elasticpool.internal.engine.Counts.ONE_TASK;
import static dev.elasticpool.internal.engine.Counts.ONE_WORKER;
import static dev.elasticpool.internal.engine.Counts.isShutDown;
import static dev.elasticpool.internal.engine.Counts.isStopped;
import static dev.elasticpool.internal.engine.Counts.load;
import static dev.elasticpool.internal.engine.Counts.workers;

import dev.elasticpool.internal.engine.TaskQueue.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Internal. Admits tasks, and starts, wakes and retires the workers that run them. No path takes a lock around user code. */
public final class Engine {
    /*
     * What always holds, once every call in progress has returned:
     *
     * 1. A submission is run, refused, or handed back, and only one of these: each takes Node.claim().
     * 2. Workers are at least the smaller of the load and the limit. A submitter adds to the load and then tests the
     *    workers; a worker leaves by a CAS on the same word, which fails if the load has moved. If a thread cannot be
     *    started, the host is told, and retries.
     * 3. The load never passes the capacity, and nothing is refused as FULL below it.
     * 4. If there is work for an idle worker, some worker is searching. A searcher has been woken and has not yet
     *    found a task. While there is one, submitters need wake nobody; in return it passes the duty on before it runs a
     *    task, parks or leaves. So a burst of short tasks wakes a few threads, and a burst of blocking ones wakes all
     *    that it needs, several at a time.
     *
     * Rule 4 rests on one pattern: write your own fact (a task queued, a worker idle, a search over, a limit changed),
     * then call wake(), which reads all the others. Of two racing writers, at least one sees both facts.
     *
     * Must not be assumed: that a woken worker finds a task (a running one may take it first), that a counted task is
     * in the queue yet, that a counted worker has a thread yet, or that a worker with no task is on the idle stack.
     * Like the JDK's pools, the engine does not survive a StackOverflowError in the middle of waking a worker.
     */

    /** With one, a searcher that is slow to get a core holds up every later task. More slow down batches. */
    private static final int SEARCHERS_FOR_SUBMITS = 2;

    /** Enough to overlap the delays of waking. No more, since a later task may have to wait for the slowest of them. */
    private static final int MOST_SEARCHERS = 4;

    private static final AtomicReferenceFieldUpdater<Engine, PoolSpec> SPEC =
            AtomicReferenceFieldUpdater.newUpdater(Engine.class, PoolSpec.class, "spec");

    private final AtomicLong counts = new AtomicLong();
    private final TaskQueue queue = new TaskQueue();
    private final AtomicInteger searchers = new AtomicInteger();

    /** Newest first, so that the surplus stays cold at the far end and expires. */
    private final Deque<Worker> idle = new ConcurrentLinkedDeque<>();

    private final Roster roster = new Roster();
    private final KeepAlive keepAlive;
    private final Yields yields;
    private final EngineHost host;
    private final Platform platform;

    private volatile PoolSpec spec;

    /** The limit that a sizing rule asks for. The spec's bounds beat it. */
    private volatile int wantedLimit;

    /** The last searcher to find a task, until that task ends. Only a hint of blocking: any value is correct. */
    private volatile @Nullable Worker lastFinder;

    public Engine(PoolSpec spec, int wantedLimit, EngineHost host, Platform platform) {
        this.spec = spec;
        this.wantedLimit = wantedLimit;
        this.host = host;
        this.platform = platform;
        this.keepAlive = new KeepAlive(platform);
        this.yields = new Yields(platform, queue);
    }

    // Submitting

    /** Accepts a task and returns null, or returns why not. */
    public @Nullable RefusalReason submit(Runnable task) {
        Node node = new Node(task); // Before the count moves, since allocation can fail.
        long seen;
        do {
            seen = counts.get();
            if (isShutDown(seen)) {
                return RefusalReason.SHUT_DOWN;
            }
            if (load(seen) >= host.capacity(spec)) {
                return RefusalReason.FULL;
            }
        } while (!counts.compareAndSet(seen, seen + ONE_TASK));
        return enqueue(node, platform.nanoTime(), true);
    }

    /** Accepts a task beyond the capacity and after shutdown, for a caller with a {@link #hold}. False once stopped. */
    public boolean submitOwed(Runnable task) {
        Node node = new Node(task);
        long now = platform.nanoTime();
        hold();
        return enqueue(node, now, false) == null;
    }

    /** Counts a task that will never be queued, which keeps the pool from ending. The load must be above zero. */
    public void hold() {
        counts.addAndGet(ONE_TASK);
    }

    public boolean holdUnlessShutDown() {
        return !isShutDown(counts.getAndUpdate(word -> isShutDown(word) ? word : word + ONE_TASK));
    }

    public void letGo() {
        counts.addAndGet(-ONE_TASK);
        settle();
    }

    private @Nullable RefusalReason enqueue(Node node, long now, boolean needsThread) {
        node.submittedAt = now;
        queue.add(node);
        // stop() may have emptied the queue between the admission and the add.
        if (isStopped(counts.get())) {
            return takeBack(node, RefusalReason.SHUT_DOWN);
        }
        addSearcher(SEARCHERS_FOR_SUBMITS);

        boolean aggressive = spec.kind == PoolKind.AGGRESSIVE;
        if (aggressive) {
            keepAlive.submitted(now);
        }
        if (reserveWorker(aggressive ? Integer.MAX_VALUE : 0) && !startWorker() && needsThread && !hasRoomToWait()) {
            RefusalReason reason = takeBack(node, RefusalReason.NO_THREAD);
            queue.unclaimed(Integer.MAX_VALUE); // Unlinks refused nodes, which no worker may come to poll.
            return reason;
        }
        return null;
    }

    /** Whether the queue, and the workers that have a thread, can hold the load. A reserved one may fail too. */
    private boolean hasRoomToWait() {
        long seen = counts.get();
        int threads = Math.min(workers(seen), roster.threads());
        int queues = spec.queues;
        return threads > 0 && (queues < 0 || load(seen) - threads <= queues);
    }

    private @Nullable RefusalReason takeBack(Node node, RefusalReason reason) {
        return withdraw(node) == null ? null : reason;
    }

    /** Takes a task out of the pool. Returns null if a worker or another caller got it first. */
    @Nullable
    Runnable withdraw(Node node) {
        Runnable task = node.claim();
        if (task != null) {
            letGo();
        }
        return task;
    }

    /** Takes the oldest queued task out of the pool. */
    @Nullable
    Runnable withdrawOldest() {
        for (Node node = queue.poll(); node != null; node = queue.poll()) {
            Runnable task = withdraw(node);
            if (task != null) {
                return task;
            }
        }
        return null;
    }

    // Starting workers

    /** Counts in one more worker if the load needs it, or if a running pool has fewer than {@code atLeast}. */
    private boolean reserveWorker(int atLeast) {
        long seen;
        do {
            seen = counts.get();
            int wanted = isShutDown(seen) ? load(seen) : Math.max(load(seen), atLeast);
            if (workers(seen) >= wanted || workers(seen) >= mostWorkers(seen)) {
                return false;
            }
        } while (!counts.compareAndSet(seen, seen + ONE_WORKER));
        return true;
    }

    /** Gives a reserved worker its thread, or gives up the reservation. */
    private boolean startWorker() {
        int size = workers(counts.get());
        boolean virtual = spec.virtualThreads;
        try {
            host.startThread(() -> work(virtual), virtual);
        } catch (Throwable failure) {
            abandonWorker(failure);
            return false;
        }
        roster.threadStarted(size);
        return true;
    }

    private void abandonWorker(Throwable failure) {
        counts.addAndGet(-ONE_WORKER);
        // Other submitters may have seen this worker in the count, and so started none.
        host.workerFailed(failure);
        settle();
    }

    /** Starts the workers that the load needs, up to the first that fails. */
    public void replenish() {
        while (reserveWorker(0)) {
            if (!startWorker()) {
                return;
            }
        }
    }

    /** Starts one worker if the pool is below its core size. */
    public boolean prestart() {
        int core = spec.coreThreads;
        return workers(counts.get()) < core && reserveWorker(core) && startWorker();
    }

    // Waking

    /** Makes one idle worker the searcher, if there is none and there is a task to run or a surplus to shed. */
    private void wake() {
        addSearcher(1);
    }

    /** Follows a search that found a task. Each link of a chain costs a wake-up's delay, so tasks that block fork it. */
    private void wakeSuccessors(Worker finder) {
        boolean tasksBlock = lastFinder != null;
        lastFinder = finder;
        if (tasksBlock) {
            addSearcher(MOST_SEARCHERS);
            addSearcher(MOST_SEARCHERS);
        } else {
            wake();
        }
    }

    private void addSearcher(int most) {
        int seen = searchers.get();
        while (seen < most && !idle.isEmpty() && (!queue.isEmpty() || hasSurplus(counts.get()))) {
            if (searchers.compareAndSet(seen, seen + 1)) {
                Worker worker = idle.pollFirst();
                if (worker != null) {
                    worker.beingWoken = true;
                    worker.woken = true;
                    platform.unpark(worker.thread);
                    worker.beingWoken = false;
                    return;
                }
                searchers.decrementAndGet(); // Others may have trusted this search, so look again.
            }
            seen = searchers.get();
        }
    }

    private void endSearch(Worker worker) {
        if (worker.searching) {
            worker.searching = false;
            searchers.decrementAndGet();
        }
    }

    // A worker's life

    private void work(boolean virtual) {
        Worker worker = null;
        try {
            worker = new Worker(virtual);
            roster.add(worker);
            host.workerStarted(virtual);
            serve(worker);
        } catch (Throwable failure) {
            // Not a task's failure, which the host keeps: the engine itself ran out of memory.
            forget(worker);
            abandonWorker(failure);
            return;
        }
        forget(worker);
        settle(); // Passes on the duty to wake.
        replenish(); // The limit may have risen between this worker's reading it and leaving.
    }

    private void forget(@Nullable Worker worker) {
        if (worker != null) {
            endSearch(worker);
        }
        roster.threadEnded(worker);
    }

    /** Returns once this worker has been counted out. */
    private void serve(Worker worker) {
        while (!retireAsSurplus() && !retireAsWrongKind(worker)) {
            Node node = queue.poll();
            if (node != null) {
                run(worker, node);
            } else if (!yields.linger(worker, !idle.isEmpty()) && !awaitWake(worker) && retireAsExpired()) {
                return;
            }
        }
    }

    private void run(Worker worker, Node node) {
        Runnable task = node.claim();
        if (task == null) {
            return;
        }
        try {
            worker.setHasTask(true);
            if (worker.searching) {
                endSearch(worker);
                wakeSuccessors(worker); // Before the task, which may block for ever.
            }
            // Drop the last task's interrupt, but not one from stop(), which sets its flag first.
            Thread.interrupted();
            if (isStopped(counts.get())) {
                worker.thread.interrupt();
            }
            host.run(task, node.submittedAt);
        } finally {
            worker.setHasTask(false);
            counts.addAndGet(-ONE_TASK);
        }
        worker.streak++;
        if (lastFinder == worker) {
            lastFinder = null;
        }
    }

    /** Parks on the idle stack. Returns true as a searcher, or false after the keep-alive. */
    private boolean awaitWake(Worker worker) {
        long idleSince = platform.nanoTime();
        worker.woken = false;
        idle.addFirst(worker);
        endSearch(worker);
        wake(); // A task queued since the poll found no idle worker, or trusted this one's search.
        while (!worker.woken) {
            long left = keepAlive.timeLeft(spec, workers(counts.get()), idleSince);
            if (left <= 0 && idle.removeLastOccurrence(worker)) {
                worker.woken = true;
                return false;
            }
            Thread.interrupted(); // A set flag would make park() spin.
            // With no time left, a waker has taken this worker off the stack, and is about to say so.
            platform.park(left <= 0 ? Platform.FOREVER : left);
        }
        worker.searching = true;
        yields.letWakerFinish(worker, idleSince);
        return true;
    }

    // Retiring

    private int mostWorkers(long seen) {
        int most = (int) Math.min(Integer.MAX_VALUE, (long) limit() + host.spareThreads());
        if (!isShutDown(seen)) {
            return most;
        }
        return isStopped(seen) ? 0 : Math.min(most, load(seen));
    }

    private boolean hasSurplus(long seen) {
        return workers(seen) > mostWorkers(seen);
    }

    private boolean retireAsSurplus() {
        long seen;
        do {
            seen = counts.get();
            if (!hasSurplus(seen)) {
                return false;
            }
        } while (!counts.compareAndSet(seen, seen - ONE_WORKER));
        return true;
    }

    /** After {@code virtual-threads} has been switched. Leaving, the worker starts its successor if the load needs one. */
    private boolean retireAsWrongKind(Worker worker) {
        boolean wrong = worker.virtual != spec.virtualThreads;
        if (wrong) {
            counts.addAndGet(-ONE_WORKER);
        }
        return wrong;
    }

    /** The CAS fails if a task is admitted, or another worker expires, after the test. */
    private boolean retireAsExpired() {
        long seen;
        do {
            seen = counts.get();
            if (workers(seen) <= load(seen) || workers(seen) <= spec.floor()) {
                return false;
            }
        } while (!counts.compareAndSet(seen, seen - ONE_WORKER));
        return true;
    }

    /** Follows every fall in the counts that no worker's own loop will see. */
    private void settle() {
        wake();
        long seen = counts.get();
        boolean drained = isShutDown(seen) && load(seen) == 0 && workers(seen) == 0;
        if (drained && !Counts.isTerminated(counts.getAndUpdate(word -> word | Counts.TERMINATED))) {
            host.terminated();
        }
    }

    // Control

    public void shutdown() {
        counts.getAndUpdate(word -> word | Counts.SHUT_DOWN);
        settle();
    }

    /** Shuts down, interrupts the running tasks and returns the queued ones. */
    public List<Runnable> stop() {
        counts.getAndUpdate(word -> word | Counts.SHUT_DOWN | Counts.STOPPED);
        List<Runnable> queued = new ArrayList<>();
        for (Runnable task = withdrawOldest(); task != null; task = withdrawOldest()) {
            queued.add(task);
        }
        interruptAll();
        settle();
        return queued;
    }

    public void interruptAll() {
        roster.interruptAll();
    }

    public void updateSpec(UnaryOperator<PoolSpec> change) {
        SPEC.updateAndGet(this, change);
        // Parked workers chose their time-outs by the old floor and keep-alive.
        for (Worker worker : idle) {
            platform.unpark(worker.thread);
        }
        followLimit();
    }

    public void setWantedLimit(int limit) {
        wantedLimit = limit;
        followLimit();
    }

    /** Also for the host to call when its spare threads change. */
    public void followLimit() {
        wake();
        replenish();
    }

    // Reading

    public PoolSpec spec() {
        return spec;
    }

    /** How many workers may exist, apart from the host's spare ones. */
    public int limit() {
        PoolSpec current = spec;
        return Math.min(current.threads, Math.max(current.lowestLimit(), wantedLimit));
    }

    public int largestSize() {
        return roster.largest();
    }

    /** How long the oldest task that waits for a worker has done so. Zero if none does. */
    public long longestWait(long now) {
        List<Node> first = Counts.waiting(counts.get()) == 0 ? Collections.emptyList() : queue.unclaimed(1);
        return first.isEmpty() ? 0 : Math.max(0, now - first.get(0).submittedAt);
    }

    public TaskWalk waitingTasks() {
        return new WaitingTasks(this);
    }

    /** To be read with {@link Counts}. */
    public long counts() {
        return counts.get();
    }

    TaskQueue queue() {
        return queue;
    }

    Roster roster() {
        return roster;
    }
}

package dev.elasticpool.internal.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elasticpool.internal.calls.Call;
import dev.elasticpool.internal.calls.CallFigures;
import dev.elasticpool.internal.calls.Cap;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Scheduler;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Internal. Puts the {@link Scheduler} to work on a pool's threads. */
public final class Gate {
    /*
     * A queued task is still bytes. So with the gate on, the engine runs every task at once, on a few threads more than
     * the pool's limit, and a task that turns out to be a call asks here for a slot. If it gets none, the task ends and
     * the call waits in the scheduler. Whatever its outcome, it is then owed to the engine as a task of its own.
     *
     * What always holds:
     *
     * 1. The scheduler is touched under this object's lock, and nothing else is: no handler, filter or engine call.
     * 2. Whoever makes the scheduler decide a call hands that call over, once, after letting go of the lock.
     * 3. While any call is parked (offered, and not yet handed over), the engine's load includes one task for them
     *    all, so a pool that is shut down does not end before they have run. It is only added by a thread that has a
     *    count of its own in the load.
     * 4. While any call is parked, the supervisor ticks: the parker writes its count and then reads the flag, and the
     *    supervisor clears the flag and then reads the count.
     * 5. A plain task that has left the scheduler to be run is in the set of due tasks, until its worker or stop()
     *    takes it out. So it is run or handed back, even if the engine stops while it is being handed over.
     */

    /** Threads beyond the limit, which decode and answer calls while every handler is stuck. */
    static final int SPARE_THREADS = 4;

    /** How late the timer can be for a waiting call. */
    static final long TICK_NANOS = MILLISECONDS.toNanos(10);

    /** Asking every waiting call whether its caller has gone is costly, so it is done at this interval. */
    private static final long CANCELLATION_NANOS = MILLISECONDS.toNanos(100);

    /** The most calls that may keep their thread as they wait. */
    private static final int MOST_BLOCKED = 64;

    /** Waiting calls may hold one part in this many of the heap. */
    private static final int HEAP_PART = 8;

    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / HEAP_PART;

    final Pool pool;

    private final Engine engine;
    private final Scheduler scheduler;
    private final MethodShare plainTasks = new MethodShare("(tasks)", new Cap());
    private final Set<GatedTask> dueTasks = new LinkedHashSet<>();
    private final AtomicInteger parked = new AtomicInteger();
    private final AtomicInteger blocked = new AtomicInteger();

    /** The handlers that started while the gate was off. They count against the limit once it is on. */
    private final AtomicInteger ungated = new AtomicInteger();

    private volatile boolean on;
    private volatile boolean everOn;
    private volatile boolean ticking;
    private boolean stopped;

    /** The supervisor's alone. */
    private long cancellationsAt;

    Gate(Pool pool) {
        this.pool = pool;
        engine = pool.engine;
        cancellationsAt = pool.now();
        scheduler = new Scheduler(cancellationsAt);
        scheduler.close(Call.State.RETURNED);
    }

    public boolean isOn() {
        return on;
    }

    boolean wasEverOn() {
        return everOn;
    }

    /** Switched off, the waiting calls go to the engine's queue in their order of arrival. One switch at a time. */
    public void setOn(boolean wanted) {
        if (wanted == on) {
            return;
        }
        List<Call> decided;
        synchronized (this) {
            if (stopped) {
                return;
            } else if (wanted) {
                scheduler.open();
            } else {
                scheduler.close(Call.State.RETURNED);
            }
            on = wanted;
            everOn = true;
            decided = takeDecided();
        }
        engine.followLimit();
        pool.nudgeSupervisor();
        handOver(decided);
    }

    /** The threads that the engine may have beyond its limit. */
    int spareThreads() {
        return (on ? SPARE_THREADS : 0) + blocked.get();
    }

    // A call's way through

    /** Counts a handler that runs without a slot: 1 before it, and -1 after. */
    public void countUngated(int change) {
        ungated.addAndGet(change);
    }

    /** Gives the calling worker a slot for its call, unless the call must wait. It must then be {@link #park parked}. */
    public boolean tryStart(GatedCall call, CurrentTask task) {
        if (task.slot != null) {
            release(task.slot, false); // Someone has wrapped Dubbo's task, so it passed for a plain one.
        }
        long now = pool.now();
        boolean started;
        List<Call> decided;
        synchronized (this) {
            started = bounded().tryStart(call, now);
            decided = takeDecided();
        }
        handOver(decided);
        return started;
    }

    /** Leaves a call to be told its outcome, which may be at once. For a worker, within a task. */
    public void park(GatedCall call) {
        if (parked.getAndIncrement() == 0) {
            engine.hold();
        }
        try {
            decide(now -> {
                boolean first = call.state() == Call.State.NEW;
                if (!first) {
                    dueTasks.remove(call);
                }
                scheduler.offer(call, now);
                if (first) {
                    call.arrivedAs = call.state();
                }
            });
        } catch (RuntimeException | Error failure) {
            if (call.state() == Call.State.NEW) {
                unpark(); // The scheduler never took it, so nobody will hand it over.
            }
            throw failure;
        }
        if (!ticking && parked.get() > 0) {
            ticking = true;
            pool.nudgeSupervisor();
        }
    }

    private void unpark() {
        if (parked.decrementAndGet() == 0) {
            engine.letGo();
        }
    }

    /** Runs a call that was handed over, on the worker that has taken it from the engine. */
    void run(GatedCall call, CurrentTask task) {
        if (on && call.state() == Call.State.RETURNED) {
            // Switched on again. Without a slot it would pass the limit, and could hang on a spare thread.
            task.markParked();
            park(call);
        } else if (call instanceof GatedTask && !claim((GatedTask) call)) {
            task.markParked(); // stop() has handed it back.
            release(call, false);
        } else {
            try {
                call.run();
            } catch (RuntimeException | Error failure) {
                abandon(call);
                throw failure;
            }
        }
    }

    private synchronized boolean claim(GatedTask task) {
        return dueTasks.remove(task);
    }

    /** Parks a call that must keep its thread, until it completes {@code outcome}. False if too many do so already. */
    public boolean parkAndWait(GatedCall call, CompletableFuture<?> outcome) {
        try {
            if (blocked.incrementAndGet() > MOST_BLOCKED) {
                return false;
            }
            engine.followLimit();
            park(call);
            outcome.join();
            return true;
        } finally {
            blocked.decrementAndGet();
            engine.followLimit();
        }
    }

    /** Gives back a call's slot, if it has one. A call with a pending future must later be {@link #complete completed}. */
    public void release(Call call, boolean pendingFuture) {
        decide(now -> scheduler.release(call, pendingFuture, now));
    }

    public void complete(Call call) {
        decide(now -> scheduler.complete(call, now));
    }

    /** Accepts a task that is no call and returns null, or returns why not. */
    @Nullable
    Refusal admit(Runnable task) {
        if (!engine.holdUnlessShutDown()) {
            return Refusal.SHUT_DOWN;
        }
        try {
            GatedTask gated = new GatedTask(this, plainTasks, task, pool.now());
            park(gated);
            return gated.arrivedAs == Call.State.REFUSED
                    ? Refusal.FULL
                    : gated.arrivedAs == Call.State.WITHDRAWN ? Refusal.SHUT_DOWN : null;
        } finally {
            engine.letGo();
        }
    }

    private void decide(LongConsumer step) {
        long now = pool.now();
        List<Call> decided;
        synchronized (this) {
            bounded();
            step.accept(now);
            decided = takeDecided();
        }
        handOver(decided);
    }

    private List<Call> takeDecided() {
        List<Call> decided = scheduler.takeDecided();
        for (int i = 0; i < decided.size(); i++) {
            Call call = decided.get(i);
            if (call instanceof GatedTask && ((GatedTask) call).isDue()) {
                dueTasks.add((GatedTask) call);
            }
        }
        return decided;
    }

    private Scheduler bounded() {
        PoolSpec spec = engine.spec();
        int queues = spec.queues;
        scheduler.setLowestLimit(spec.sizesItself() ? spec.lowestLimit() : 0);
        scheduler.setBounds(engine.limit() - ungated.get(), queues < 0 ? Integer.MAX_VALUE : queues, MOST_BYTES);
        return scheduler;
    }

    private void handOver(List<Call> decided) {
        for (int i = 0; i < decided.size(); i++) {
            GatedCall call = (GatedCall) decided.get(i);
            try {
                if (call.state() == Call.State.REFUSED) {
                    call.refusal = new Refused(Refusal.NO_SHARE, load(engine.counts()));
                }
                if (call.decided() && !engine.submitOwed(call)) {
                    abandon(call);
                }
            } catch (Throwable failure) {
                abandon(call); // The calls after it must still get their outcome.
                pool.logFailure("could not resume a call", failure);
            } finally {
                unpark();
            }
        }
    }

    private void abandon(GatedCall call) {
        try {
            release(call, false);
            call.abandon();
        } catch (Throwable failure) {
            pool.logFailure("could not fail a call", failure);
        }
    }

    // Time, and stopping

    /** For the supervisor. Returns how long it may sleep. */
    long tick() {
        if (parked.get() == 0) {
            ticking = false;
            if (parked.get() == 0) {
                return Platform.FOREVER;
            }
            ticking = true;
        }
        decide(scheduler::tick); // First, so that calls expire even if asking about their callers fails.
        long now = pool.now();
        if (now - cancellationsAt >= CANCELLATION_NANOS) {
            cancellationsAt = now;
            for (Call call : waitingCalls()) {
                if (((GatedCall) call).isCancelled()) {
                    remove(call, Call.State.SHED);
                }
            }
        }
        return TICK_NANOS;
    }

    /** Gives a call this outcome, if it still waits. */
    boolean remove(Call call, Call.State outcome) {
        boolean removed;
        List<Call> decided;
        synchronized (this) {
            removed = scheduler.remove(call, outcome);
            decided = takeDecided();
        }
        handOver(decided);
        return removed;
    }

    /** Stops the gate and the engine. Waiting calls are failed, and waiting tasks returned. */
    List<Runnable> stop() {
        engine.shutdown();
        List<Call> withdrawn;
        List<Runnable> tasks = new ArrayList<>();
        synchronized (this) {
            stopped = true;
            dueTasks.forEach(due -> tasks.add(due.task));
            dueTasks.clear();
            scheduler.close(Call.State.WITHDRAWN);
            withdrawn = scheduler.takeDecided();
        }
        for (Runnable queued : engine.stop()) {
            if (queued instanceof GatedCall) {
                abandon((GatedCall) queued);
            } else {
                tasks.add(queued);
            }
        }
        withdrawn.stream().filter(GatedTask.class::isInstance).forEach(call -> tasks.add(((GatedTask) call).task));
        handOver(withdrawn);
        return tasks;
    }

    // Reading

    /** Takes no lock, so that looking never holds up a call. */
    List<CallFigures.Row> rows(long now) {
        return scheduler.rows(now);
    }

    synchronized List<Call> waitingCalls() {
        return scheduler.waitingCalls();
    }

    /** The engine's counts as users are to see them: the spare threads and their quick tasks stay within the bounds. */
    PoolLoad load(long counts) {
        int parkedNow = parked.get();
        if (!on && parkedNow == 0) {
            return new PoolLoad(Counts.workers(counts), Counts.running(counts), Counts.waiting(counts));
        }
        int tasks = Math.max(0, Counts.load(counts) - Math.min(1, parkedNow) - blocked.get());
        int most = Math.max(engine.limit(), scheduler.running() + ungated.get());
        int threads = Math.min(Counts.workers(counts), most);
        int waiting = parkedNow + Math.max(0, tasks - Counts.workers(counts));
        int queues = engine.spec().queues;
        return new PoolLoad(
                threads,
                Math.min(tasks, threads),
                queues < 0 ? waiting : Math.min(waiting, Math.max(queues, scheduler.waiting())));
    }
}

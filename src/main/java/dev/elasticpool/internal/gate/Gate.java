package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolLoad;
import dev.elasticpool.internal.engine.Protection;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalReason;
import dev.elasticpool.internal.engine.TaskWalk;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Tally;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Internal. The one way in for a provider's calls. It puts the {@link Scheduler} to work on a pool's threads. */
public final class Gate {
    /*
     * A queued task is still bytes. So the engine runs the transport's tasks at once, on a few threads more than the
     * pool's limit, and one that turns out to bring a call asks admit() for a slot. If the call must wait, its task
     * ends. Once it has an outcome it is handed over: to the thread that gave the slot back, to the engine, or, if it is
     * turned away, to the answerers.
     *
     * What always holds:
     *
     * 1. The scheduler is touched under the lock, and nothing else is: no handler, filter or engine call.
     * 2. The application's code runs only on a thread that has a slot, and the slot is back when the task ends.
     * 3. Whoever makes the scheduler decide a call hands that call over, after letting go of the lock.
     */

    /** Threads beyond the limit, which decode calls while every handler is stuck. */
    public static final int SPARE_THREADS = 4;

    /** How late the timer can be for a waiting call. */
    static final long TICK_NANOS = MILLISECONDS.toNanos(10);

    /** How many waiting calls one tick asks whether their caller has gone. */
    private static final int CANCELLATIONS_A_TICK = 128;

    /** The most calls that may keep their thread as they wait, however long the queue is. */
    private static final int MOST_BLOCKED = 1000;

    public final Intake intake;
    public final Lookout lookout;
    public final SchedulerLock lock = new SchedulerLock();

    final Engine engine;
    final HandOver handOver;
    final TaskTickets tasks;

    private final GateHost host;
    private final Platform platform;
    private final Tally tally;
    private final Scheduler scheduler;
    private final Bounds bounds;

    private final AtomicInteger blocked = new AtomicInteger();

    private volatile boolean fair;

    public Gate(Engine engine, TaskRunner runner, Transport transport, GateHost host, Platform platform) {
        this.engine = engine;
        this.host = host;
        this.platform = platform;
        tally = runner.tally;
        long now = platform.nanoTime();
        scheduler = new Scheduler(now);
        tasks = new TaskTickets(now);
        lookout = new Lookout(lock, scheduler, runner.threads(), host, now);
        handOver = new HandOver(this, engine, runner, host, platform);
        intake = new Intake(this, transport, platform);
        bounds = new Bounds(engine, scheduler, runner.threads(), now);
    }

    public boolean isFair() {
        return fair;
    }

    /** Whether a call may be turned away for the time that it waits. */
    public boolean protects() {
        return engine.spec().protection == Protection.ON;
    }

    /** One switch at a time. */
    public void setFair(boolean wanted) {
        if (wanted != fair) {
            fair = wanted;
            step(now -> scheduler.setFair(wanted, now));
        }
    }

    /** The threads that the engine may have beyond its limit. */
    public int spareThreads() {
        return SPARE_THREADS + blocked.get();
    }

    // A call's way in

    /**
     * Gives the call that a task has decoded its outcome. After RUNNING, the calling thread has a slot. After WAITING,
     * another thread will {@link Ticket#run run} the ticket.
     */
    public Call.State admit(Ticket call, CurrentTask task) {
        Arrival arrival = task.arrival;
        call.stream = arrival != null && call.opensStream() ? arrival.original : null;
        Refusal refusal = arrival == null ? null : arrival.refusal;
        Call.State state = ask(call, task, refusal != null);
        boolean blocks = state == Call.State.NEW && !call.prepareToWait();
        try {
            if (blocks) {
                call.decided = new CountDownLatch(1);
                blocked.incrementAndGet();
            }
            if (state == Call.State.NEW) {
                state = offer(call, task, blocks && blocked.get() > MOST_BLOCKED);
            }
            if (blocks && state == Call.State.WAITING) {
                state = await(call);
            }
        } finally {
            if (call.decided != null) {
                blocked.decrementAndGet();
                engine.followLimit();
            }
        }
        if (state == Call.State.REFUSED) {
            call.refuseFor(refusal == null ? refusalOf(call) : refusal);
        }
        take(call, state, task);
        return state;
    }

    /** Asks for a ticket that may wait. {@code task} is null for one that no task has decoded. */
    Call.State offer(Ticket call, @Nullable CurrentTask task, boolean refuse) {
        handOver.owe();
        Call.State state = Call.State.NEW;
        try {
            state = ask(call, task, refuse);
            return state;
        } finally {
            if (state != Call.State.WAITING) {
                handOver.settleOne();
            } else {
                handOver.keepTicking();
            }
        }
    }

    private Call.State ask(Ticket call, @Nullable CurrentTask task, boolean refuse) {
        long now = platform.nanoTime();
        lock.lock();
        try {
            return decide(call, task, refuse, now);
        } finally {
            Call decided = scheduler.takeDecided();
            lock.unlock();
            handOver.all(decided, null);
        }
    }

    private Call.State decide(Ticket call, @Nullable CurrentTask task, boolean refuse, long now) {
        bounds.update(fair, now);
        Ticket wrapper = task == null ? null : task.slot;
        Call.State state;
        if (refuse) {
            state = scheduler.refuse(call, now);
        } else if (task != null && wrapper != null) {
            task.slot = null; // Someone has wrapped the transport's task, so it passed for the application's.
            state = scheduler.admitInPlaceOf(wrapper, call, now);
        } else {
            state = scheduler.admit(call, now);
        }
        if (task != null && task.arrival != null && state != Call.State.NEW) {
            moveOrderOn(task.arrival, now);
        }
        return state;
    }

    void keepOrder(Arrival arrival, Transport.Origin origin) {
        long now = platform.nanoTime();
        lock.lock();
        try {
            bounds.order.add(arrival, origin, now);
        } finally {
            lock.unlock();
        }
    }

    /** Under the lock, once an arrival's call has its place or outcome, or it has turned out to bring none. */
    void moveOrderOn(Arrival arrival, long now) {
        intake.decoded(arrival);
        if (arrival.ordered) {
            bounds.update(fair, now);
            scheduler.dispatch(now);
        }
    }

    private Call.State await(Ticket call) {
        engine.followLimit(); // Another thread decodes in this one's place.
        CountDownLatch decided = Objects.requireNonNull(call.decided);
        boolean interrupted = false;
        while (decided.getCount() > 0) {
            try {
                decided.await();
            } catch (InterruptedException stop) {
                interrupted = true; // A stop gives the call its outcome too.
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return afterWait(call);
    }

    /** A call's turn can come just after its caller has gone, or its thread long after its turn. */
    private Call.State afterWait(Ticket call) {
        if (call.state() == Call.State.RUNNING && (call.hasExpired(platform.nanoTime()) || isCancelled(call))) {
            lock.lock();
            try {
                scheduler.shedUnrun(call, platform.nanoTime());
            } finally {
                lock.unlock();
            }
            handOverDecided();
        }
        return call.state();
    }

    /** Makes a call's outcome that of the task. It is counted at once, so whoever hears an error finds it counted. */
    private void take(Ticket call, Call.State state, CurrentTask task) {
        if (state == Call.State.RUNNING) {
            task.slot = call;
            lookout.startIfNeeded();
            if (call.stream != null) {
                tasks.streamOpens(call.stream, call);
            }
            task.giveWay();
        } else if (state == Call.State.SHED || state == Call.State.REFUSED) {
            task.outcome = state == Call.State.SHED ? Outcome.SHED : Outcome.REFUSED;
            tally.count(task.outcome, platform.nanoTime());
        } else {
            task.outcome = null;
        }
    }

    // On a pool's thread

    void run(Runnable task, CurrentTask current) {
        try {
            if (task instanceof Arrival) {
                intake.decode((Arrival) task, current);
            } else if (task instanceof Ticket) {
                resume((Ticket) task, current);
            } else {
                current.outcome = null;
                intake.readmit(task, current.submittedAt);
            }
        } finally {
            release(current, false);
        }
    }

    private void resume(Ticket call, CurrentTask task) {
        task.submittedAt = call.arrivedAt;
        task.claimed = !(call instanceof TaskTicket) || call.continuation;
        boolean stopped = call.state() == Call.State.RUNNING && Counts.isStopped(engine.counts());
        if (stopped || (call instanceof TaskTicket && !tasks.take((TaskTicket) call))) {
            task.outcome = null;
            abandon(call);
            return;
        }
        try {
            take(call, afterWait(call), task);
            call.run();
        } catch (RuntimeException | Error failure) {
            call.abandon();
            throw failure;
        }
    }

    /**
     * Gives back the calling thread's slot, if it has one. The thread will run the call that gets it, so its task must
     * end soon. A call with a pending future must later be {@link #complete completed}. This allocates nothing.
     */
    public void release(CurrentTask task, boolean pendingFuture) {
        Ticket call = task.slot;
        if (call == null) {
            return;
        }
        task.slot = null;
        long now = platform.nanoTime();
        Call decided;
        lock.lock();
        try {
            bounds.update(fair, now);
            scheduler.release(call, pendingFuture, now);
            decided = scheduler.takeDecided();
        } finally {
            lock.unlock();
        }
        handOver.all(decided, task.virtual == engine.spec().virtualThreads ? task : null);
    }

    public void complete(Call call) {
        lock.lock();
        try {
            scheduler.complete(call, platform.nanoTime());
        } finally {
            lock.unlock();
        }
        handOverDecided();
    }

    void step(LongConsumer step) {
        long now = platform.nanoTime();
        lock.lock();
        try {
            bounds.update(fair, now);
            step.accept(now);
        } finally {
            lock.unlock();
        }
        handOverDecided();
    }

    // Handing over

    private void handOverDecided() {
        Call decided;
        lock.lock();
        try {
            decided = scheduler.takeDecided();
        } finally {
            lock.unlock();
        }
        handOver.all(decided, null);
    }

    void decideAgain(Ticket call) {
        lock.lock();
        try {
            scheduler.addDecided(call);
        } finally {
            lock.unlock();
        }
    }

    /** Ends a ticket that will not be run. */
    void abandon(Ticket call) {
        try {
            step(now -> scheduler.release(call, false, now));
            call.abandon();
        } catch (Throwable failure) {
            host.report("could not fail a call", failure);
        }
    }

    // Time, and stopping

    /** For the keeper. Returns how long it may sleep. */
    public long tick() {
        long untilLook = lookout.lookIfDue(platform.nanoTime());
        if (!handOver.needsTick()) {
            return untilLook;
        }
        step(scheduler::tick);
        for (Call call : someWaiting(CANCELLATIONS_A_TICK)) {
            if (isCancelled((Ticket) call)) {
                remove(call, Call.State.SHED);
            }
        }
        return TICK_NANOS;
    }

    private boolean isCancelled(Ticket call) {
        try {
            return call.isCancelled();
        } catch (RuntimeException | Error failure) {
            host.report("could not tell whether a call was cancelled", failure);
            return false;
        }
    }

    /** Gives a call this outcome, if it still waits. */
    public boolean remove(Call call, Call.State outcome) {
        long now = platform.nanoTime();
        boolean removed;
        lock.lock();
        try {
            removed = scheduler.remove(call, outcome, now);
        } finally {
            lock.unlock();
        }
        handOverDecided();
        return removed;
    }

    /** Starts the answerers whose thread could not be started. */
    public void replenish() {
        handOver.answerers.engine.replenish();
    }

    /** Stops the gate and the engine. Waiting calls are failed, and waiting tasks returned. */
    public List<Runnable> stop() {
        engine.shutdown();
        step(scheduler::close);
        List<Runnable> returned = tasks.takeAll();
        for (Runnable queued : engine.stop()) {
            if (queued instanceof Ticket) {
                abandon((Ticket) queued);
            } else {
                returned.add(queued instanceof Arrival ? ((Arrival) queued).task : queued);
            }
        }
        handOver.answerers.engine.interruptAll();
        return returned;
    }

    /** Called when the pool has ended. */
    public void terminated() {
        handOver.answerers.engine.shutdown();
    }

    // Reading

    public List<Call> someWaiting(int most) {
        lock.lock();
        try {
            return scheduler.someWaiting(most);
        } finally {
            lock.unlock();
        }
    }

    /** The application's own tasks that wait. Calls are the gate's alone. */
    public TaskWalk waitingTasks() {
        return tasks.waiting(ticket -> remove(ticket, Call.State.WITHDRAWN));
    }

    /** The calls and tasks that run or have a place to wait. It is exact only under the lock. */
    int held() {
        return scheduler.running() + scheduler.placesTaken();
    }

    Refusal refusalOf(Call call) {
        RefusalReason reason =
                call.foundQueueTooSlow() ? RefusalReason.TOO_SLOW : fair ? RefusalReason.NO_SHARE : RefusalReason.FULL;
        return new Refusal(reason, load(engine.counts()));
    }

    /** The engine's counts as users are to see them: the spare threads and their quick tasks stay within the bounds. */
    public PoolLoad load(long counts) {
        int waiting = scheduler.waiting();
        int running = scheduler.running();
        int tasks = Math.max(running, Counts.load(counts) - (handOver.owesAny() ? 1 : 0) - blocked.get());
        int threads = Math.min(Counts.workers(counts), Math.max(engine.limit(), running));
        int queues = engine.spec().queues;
        int undecoded = Math.max(0, tasks - Counts.workers(counts));
        return new PoolLoad(
                threads,
                Math.min(tasks, threads),
                queues < 0 ? waiting + undecoded : Math.max(waiting, Math.min(waiting + undecoded, queues)));
    }
}

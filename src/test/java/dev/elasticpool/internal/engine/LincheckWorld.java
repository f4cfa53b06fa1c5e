package dev.elasticpool.internal.engine;

import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Rig;
import java.lang.reflect.Field;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The clock, threads and parking of one real {@link Engine} under Lincheck.
 *
 * <p>Lincheck lets {@code LockSupport.park} return for no reason, which would hide a lost wake-up, so parking is built
 * on semaphores here. That also shows when every thread is at rest, which is when the invariants must hold.
 *
 * <p>Lincheck explores schedules from their start, so its whole budget would go on a scenario's set-up. Outside {@link
 * #race}, therefore, a started or woken thread is only marked as due, and such threads run one at a time, which leaves
 * nothing to choose. A race begins on its lead thread, which sets the others going and can be preempted at each step.
 */
public final class LincheckWorld implements Platform, EngineHost {
    private static final long ALIVE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST = 16;

    public final Engine engine;

    /** Null for a bare engine. */
    public final Pool pool;

    /** What must hold whenever every thread is at rest. */
    public Runnable invariants = this::checkEngine;

    /** Whether a pool's keeper would tick again, since it was nudged or set itself a timer. */
    public volatile boolean keeperIsAwake;

    private final Actor[] actors = new Actor[MOST];
    private final AtomicInteger actorCount = new AtomicInteger();
    private final AtomicInteger awake = new AtomicInteger();
    private final AtomicInteger startsToRefuse = new AtomicInteger();
    private final AtomicInteger terminations = new AtomicInteger();
    private final Task[] tasks = new Task[MOST];
    private final Semaphore quiet = new Semaphore(0);
    private final int lead;

    /** Shut down, so that it hands every task to its handler, which runs it on the calling thread. */
    private final ThreadPoolExecutor inPlace = new ThreadPoolExecutor(
            0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), Thread::new, (task, pool) -> task.run());

    private int taskCount;
    private volatile Actor leader;
    private volatile boolean racing;
    private volatile long now;
    private volatile boolean retryDue;
    private volatile boolean released;
    private volatile boolean abandoned;

    /** {@code lead} says which of the race's threads, in the order of their creation, goes first. */
    public LincheckWorld(int lead, Consumer<PoolSpec> settings) {
        this(lead, settings, false);
    }

    private LincheckWorld(int lead, Consumer<PoolSpec> settings, boolean wholePool) {
        this.lead = lead;
        inPlace.shutdown();
        PoolSpec spec = PoolSpec.defaults(PoolKind.EAGER).with(settings.andThen(copy -> copy.aliveNanos = ALIVE_NANOS));
        Pool[] built = new Pool[1];
        if (wholePool) {
            unpreempted(() -> built[0] = newPool(spec));
        }
        pool = built[0];
        engine = wholePool ? Rig.engine(pool) : new Engine(spec, Integer.MAX_VALUE, this, this);
    }

    /** A world around a whole pool, whose keeper is never started: see {@link #keep}. */
    public static LincheckWorld withPool(int lead, Consumer<PoolSpec> settings) {
        return new LincheckWorld(lead, settings, true);
    }

    private Pool newPool(PoolSpec spec) {
        Pool built = new Pool("model", spec, Thread::new, (task, executor) -> {}, this::fail, this);
        built.onTermination(terminations::incrementAndGet);
        startActorsFor(Rig.engine(built));
        return built;
    }

    /** A factory cannot put off a thread's start, so the world starts an engine's threads, and its host does the rest. */
    public void startActorsFor(Engine other) {
        try {
            Field field = Engine.class.getDeclaredField("host");
            field.setAccessible(true);
            field.set(other, new ActorHost(this, (EngineHost) field.get(other)));
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("Engine has no host", failure);
        }
    }

    void fail(String message, Throwable cause) {
        ((Actor) Thread.currentThread()).failure = new AssertionError(message, cause);
    }

    /** One round of the keeper at the gate. */
    public void keep() {
        keeperIsAwake = false;
        if (pool.gate().tick() != FOREVER) {
            keeperIsAwake = true;
        }
    }

    public void passTime(long nanos) {
        now = now + nanos;
    }

    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Lincheck preempts nothing within a JDK executor's {@code submit}. This keeps hand-overs out of its search. */
    private void unpreempted(Runnable step) {
        inPlace.submit(step);
    }

    /** One task, and what became of it. */
    final class Task implements Runnable {
        private final Runnable body;
        private final AtomicInteger pending = new AtomicInteger();
        volatile RefusalReason refusal;
        volatile boolean started;

        private Task(Runnable body) {
            this.body = body;
        }

        void submit() {
            pending.incrementAndGet();
            RefusalReason answer = engine.submit(this);
            if (answer != null) {
                refusal = answer;
                account();
            }
        }

        /** Records that one submission was run, refused or handed back. */
        void account() {
            check(pending.decrementAndGet() >= 0, "a submission had two outcomes");
        }

        @Override
        public void run() {
            account();
            started = true;
            body.run();
        }
    }

    Task task(Runnable body) {
        Task task = new Task(body);
        tasks[taskCount++] = task;
        return task;
    }

    Task quick() {
        return task(() -> {});
    }

    /** A task that holds its worker until {@link #release}. */
    Task blocking() {
        return task(this::block);
    }

    void block() {
        Actor self = (Actor) Thread.currentThread();
        self.blocked = true;
        while (!released) {
            self.park(FOREVER);
        }
        self.blocked = false;
    }

    void refuseStarts(int count) {
        startsToRefuse.set(count);
    }

    /** Leaves the whole core parked on the idle stack, and then sets the floor. */
    void idleWorkers(int floor) {
        while (engine.prestart()) {
            runDue();
        }
        if (floor != engine.spec().coreThreads) {
            engine.updateSpec(spec -> spec.with(draft -> draft.coreThreads = floor));
        }
        runDue();
    }

    /** Ends the keep-alive of every parked worker. */
    void passKeepAlive() {
        now = now + ALIVE_NANOS;
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            Actor actor = actors[i];
            if (actor.timed) {
                actor.unpark();
            }
        }
    }

    /** Runs the parties, and the workers that are due, all at once. Then {@link #settle settles}. */
    public void race(Runnable... parties) {
        for (Runnable party : parties) {
            spawn(party, false);
        }
        Actor first = due(lead);
        check(first != null && due(3) == null, "a race needs its lead, and at most three threads");
        leader = first;
        runAlone(first);
        racing = false;
        settle();
    }

    /** Lets every thread come to rest, and checks the invariants. */
    public void settle() {
        runDue();
        while (retryDue) {
            retryDue = false;
            engine.replenish(); // As the keeper does.
            runDue();
        }
        checkInvariants();
    }

    int workers() {
        return Counts.workers(engine.counts());
    }

    void release() {
        released = true;
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            if (actors[i].blocked) {
                actors[i].unpark();
            }
        }
        settle();
    }

    /** Drains and shuts down the pool, and checks that no task or thread is left. */
    public void finish() throws InterruptedException {
        if (!released && Counts.load(engine.counts()) > 0) {
            release();
        }
        if (!Counts.isShutDown(engine.counts())) {
            engine.shutdown();
            settle();
        }
        check(terminations.get() == 1, "the pool did not terminate");
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            actors[i].join();
        }
    }

    /** Unwinds every parked thread, so that Lincheck reports the failed check and not a hang. */
    public void abandon() {
        abandoned = true;
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            actors[i].unpark();
        }
        runDue();
    }

    private void checkInvariants() {
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            if (actors[i].failure != null) {
                throw new AssertionError("a thread failed", actors[i].failure);
            }
        }
        invariants.run();
    }

    private void checkEngine() {
        int threads = 0;
        int running = 0;
        for (int i = actorCount.get() - 1; i >= 0; i--) {
            Actor actor = actors[i];
            threads += actor.worker && !actor.done ? 1 : 0;
            running += actor.blocked ? 1 : 0;
        }
        int queued = 0;
        for (int i = taskCount - 1; i >= 0; i--) {
            queued += tasks[i].pending.get();
        }
        long counts = engine.counts();
        int limit = engine.limit();
        check(Counts.load(counts) == running + queued, "the load is not the number of unfinished tasks");
        check(Counts.workers(counts) == threads, "the count of workers is not the number of threads");
        check(queued == 0 || running >= limit, "a task waits while a worker could run it");
        check(threads <= Math.max(limit, running), "an idle worker stayed above the limit");
        check(queued == 0 || !Counts.isStopped(counts), "a task stayed in a stopped pool");
        boolean drained = Counts.isShutDown(counts) && running + queued == 0;
        check(terminations.get() == (drained ? 1 : 0), "termination was early, missed or repeated");
    }

    private Actor due(int position) {
        int toSkip = position;
        int count = actorCount.get();
        for (int i = 0; i < count; i++) {
            if (actors[i].due && toSkip-- == 0) {
                return actors[i];
            }
        }
        return null;
    }

    private void runDue() {
        for (Actor actor = due(0); actor != null; actor = due(0)) {
            runAlone(actor);
        }
    }

    private void runAlone(Actor actor) {
        unpreempted(() -> {
            actor.launch();
            quiet.acquireUninterruptibly();
        });
    }

    void spawn(Runnable body, boolean worker) {
        Actor actor = new Actor(body, worker);
        actors[actorCount.getAndIncrement()] = actor;
        actor.schedule();
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public void park(long nanos) {
        ((Actor) Thread.currentThread()).park(nanos);
    }

    @Override
    public void unpark(Thread thread) {
        if (thread instanceof Actor actor) {
            actor.unpark();
        } else {
            keeperIsAwake = true;
        }
    }

    @Override
    public void startThread(Runnable worker, boolean virtual) {
        if (startsToRefuse.get() > 0 && startsToRefuse.getAndDecrement() > 0) {
            throw new RefusedStart();
        }
        spawn(worker, true);
    }

    @Override
    public void run(Runnable task, long submittedAt) {
        try {
            task.run();
        } catch (AssertionError failure) {
            ((Actor) Thread.currentThread()).failure = failure;
        }
    }

    @Override
    public void workerFailed(Throwable cause) {
        retryDue = true;
    }

    @Override
    public void terminated() {
        terminations.incrementAndGet();
    }

    private static final class RefusedStart extends RuntimeException {
        RefusedStart() {
            super("no thread", null, false, false);
        }
    }

    private final class Actor extends Thread {
        private final Object monitor = new Object();
        private final Semaphore resume = new Semaphore(0);
        private final Runnable body;
        private final boolean worker;
        private boolean permit;
        private boolean parked;
        private volatile boolean begun;
        private volatile boolean due;
        private volatile boolean timed;
        private volatile boolean blocked;
        private volatile boolean done;
        private volatile AssertionError failure;

        Actor(Runnable body, boolean worker) {
            super("actor");
            this.body = body;
            this.worker = worker;
        }

        @Override
        public void run() {
            unpreempted(this::startRaceIfLeader);
            try {
                body.run();
            } catch (AssertionError | RuntimeException thrown) {
                failure = new AssertionError(thrown);
            }
            done = true;
            unpreempted(this::fallAsleep);
        }

        /** An interrupt is kept but does not end the wait: the engine must not need it to. */
        void park(long nanos) {
            check(!abandoned, "abandoned");
            synchronized (monitor) {
                if (permit) {
                    permit = false;
                    return;
                }
                parked = true;
                timed = nanos != FOREVER;
            }
            unpreempted(() -> {
                fallAsleep();
                resume.acquireUninterruptibly();
                startRaceIfLeader();
            });
            check(!abandoned, "abandoned");
        }

        void unpark() {
            synchronized (monitor) {
                if (!parked) {
                    permit = true;
                    return;
                }
                parked = false;
            }
            schedule();
        }

        void schedule() {
            if (racing) {
                unpreempted(this::launch);
            } else {
                due = true;
            }
        }

        void launch() {
            due = false;
            awake.incrementAndGet();
            if (begun) {
                resume.release();
            } else {
                begun = true;
                start();
            }
        }

        private void startRaceIfLeader() {
            if (leader == this) {
                leader = null;
                Actor second = due(0);
                Actor third = due(1);
                racing = true;
                if (second != null) {
                    second.launch();
                }
                if (third != null) {
                    third.launch();
                }
            }
        }

        private void fallAsleep() {
            if (awake.decrementAndGet() == 0) {
                quiet.release();
            }
        }
    }
}

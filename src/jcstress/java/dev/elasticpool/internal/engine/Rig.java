package dev.elasticpool.internal.engine;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real engine of at most one worker, whose thread is one of jcstress's actors. The test calls {@link #work} where a
 * real host would start a thread.
 *
 * <p>An actor must return, so a worker that parks is unwound by an exception, which the engine treats as its death.
 * Its state at the park is recorded first.
 */
final class Rig implements EngineHost, Platform {
    private static final Parked PARKED = new Parked();

    final Engine engine;
    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger starts = new AtomicInteger();
    final AtomicInteger terminations = new AtomicInteger();
    final Runnable task = runs::incrementAndGet;

    private volatile Runnable worker;
    private volatile boolean unparked;
    private volatile boolean submitted;
    private volatile boolean stranded;
    private final boolean expires;
    private final AtomicInteger seconds = new AtomicInteger();

    /** With {@code expires}, the keep-alive is over whenever the worker reads the clock. */
    Rig(int queues, boolean expires) {
        this.expires = expires;
        PoolSpec spec = PoolSpec.defaults(PoolKind.EAGER).with(draft -> {
            draft.threads = 1;
            draft.coreThreads = 1;
            draft.coreTimesOut = expires;
            draft.aliveNanos = 1;
            draft.queues = queues;
        });
        engine = new Engine(spec, 1, this, this);
    }

    /** Counts in a worker for {@link #work} to be. */
    Rig withWorker() {
        engine.prestart();
        starts.set(0);
        return this;
    }

    void work() {
        worker.run();
    }

    void submit() {
        engine.submit(task);
        submitted = true;
    }

    /** Whether the worker stayed parked although the submit was over and its task had not run. */
    boolean stranded() {
        return stranded;
    }

    int load() {
        return Counts.load(engine.counts());
    }

    @Override
    public long nanoTime() {
        return expires ? seconds.incrementAndGet() * 1_000_000_000L : 0;
    }

    /** Waits for as long as the submitter could still wake this worker. */
    @Override
    public void park(long nanos) {
        while (!unparked && !submitted) {
            Thread.yield();
        }
        if (unparked) {
            unparked = false;
            return;
        }
        stranded = runs.get() == 0;
        throw PARKED;
    }

    @Override
    public void unpark(Thread thread) {
        unparked = true;
    }

    @Override
    public void startThread(Runnable body, boolean virtual) {
        if (worker == null) {
            worker = body;
        }
        starts.incrementAndGet();
    }

    @Override
    public void run(Runnable job, long submittedAt) {
        job.run();
    }

    @Override
    public void workerFailed(Throwable cause) {
        if (cause != PARKED) {
            throw new AssertionError(cause);
        }
    }

    @Override
    public void terminated() {
        terminations.incrementAndGet();
    }

    private static final class Parked extends Error {
        private static final long serialVersionUID = 1;

        Parked() {
            super("parked for good", null, false, false);
        }
    }
}

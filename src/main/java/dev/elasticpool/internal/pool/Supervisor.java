package dev.elasticpool.internal.pool;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one thread that is not a worker. It retries workers that could not start, drives the sizing rule, and keeps
 * the gate's time; all must go on when every worker is stuck. It is started with the pool, because it is needed just when no thread can be
 * started. With nothing to do it parks without a time-out.
 */
final class Supervisor {
    /** Soon enough for a caller's usual time-out, and rare enough not to flood a system that is short of threads. */
    static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Gate gate;
    private final @Nullable Sizer sizer;
    private final Platform platform;
    private final FailureReporter reporter;
    private final Thread thread;
    private final AtomicReference<@Nullable Throwable> workerFailure = new AtomicReference<>();

    /** Set while sizing is suspended for want of traffic. */
    private volatile boolean asleep;

    /** Set from a worker's failure until a round passes without one. A run of failures is reported once. */
    private volatile boolean retrying;

    Supervisor(
            String name, Engine engine, Gate gate, @Nullable Sizer sizer, Platform platform, FailureReporter reporter) {
        this.engine = engine;
        this.gate = gate;
        this.sizer = sizer;
        this.platform = platform;
        this.reporter = reporter;
        thread = new Thread(this::keep, name + "-keeper");
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Call after the load has risen. */
    void taskAdmitted() {
        if (asleep) {
            asleep = false;
            nudge();
        }
    }

    void workerFailed(Throwable cause) {
        workerFailure.set(cause);
        if (!retrying) {
            nudge();
        }
    }

    /** Makes the supervisor look at the pool's settings and state again. */
    void nudge() {
        platform.unpark(thread);
    }

    private void keep() {
        while (!Counts.isTerminated(engine.counts())) {
            try {
                long wait = Math.min(retryWorkers(), sizer == null ? Platform.FOREVER : size(sizer));
                wait = Math.min(wait, gate.tick());
                if (!reporter.dispatch()) {
                    wait = Math.min(wait, RETRY_NANOS);
                }
                if (Counts.isTerminated(engine.counts())) {
                    return; // A thread factory that parks may have used up the nudge.
                }
                Thread.interrupted();
                platform.park(wait);
                if (wait == Platform.FOREVER && sizer != null) {
                    sizer.resume(platform.nanoTime());
                }
            } catch (Throwable failure) {
                platform.park(RETRY_NANOS); // Accepted tasks may depend on this thread, so it stays.
            }
        }
    }

    private long retryWorkers() {
        Throwable cause = workerFailure.getAndSet(null);
        if (cause == null) {
            retrying = false;
            // A failure since the read above saw the flag still set, and did not nudge.
            return workerFailure.get() == null ? Platform.FOREVER : RETRY_NANOS;
        }
        boolean first = !retrying;
        retrying = true;
        engine.replenish(); // If it fails, the next round finds a new failure.
        if (first) {
            reporter.add(cause);
        }
        return RETRY_NANOS;
    }

    private long size(Sizer active) {
        long wait = active.advance(engine, gate, platform.nanoTime());
        asleep = wait == Platform.FOREVER;
        // A task admitted since the sample saw the supervisor awake, and did not nudge it.
        if (asleep && Counts.load(engine.counts()) > 0) {
            nudge();
        }
        return wait;
    }
}

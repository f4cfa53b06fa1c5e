package dev.elasticpool.internal.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.internal.engine.Platform;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A pool's one thread for logs and dumps, so that a slow logger holds up no I/O thread, worker or keeper. The
 * thread exists only while there is something to report, also after the pool has ended.
 */
public final class Reporter {
    /** A fault that comes with every call or tick is logged this often. */
    private static final long REPEAT_NANOS = MINUTES.toNanos(1);

    private static final long ALIVE_MILLIS = 100;

    private final ScheduledThreadPoolExecutor executor;
    private final Platform platform;
    private final BiConsumer<String, Throwable> logger;
    private final Map<String, Long> loggedAt = new ConcurrentHashMap<>();

    /** The one failed start that waits to be logged. */
    private final AtomicReference<@Nullable Throwable> failedStart = new AtomicReference<>();

    Reporter(String poolName, Platform platform, BiConsumer<String, Throwable> logger) {
        this.platform = platform;
        this.logger = logger;
        executor = new ScheduledThreadPoolExecutor(1, body -> platform.newThread(body, poolName + "-reporter"));
        executor.setKeepAliveTime(ALIVE_MILLIS, MILLISECONDS);
        executor.allowCoreThreadTimeOut(true);
    }

    /** Runs a report after a delay, or once the system gives a thread again. False if a full heap has lost it. */
    @SuppressWarnings("FutureReturnValueIgnored") // A report that fails has nowhere to say so.
    public boolean after(long delayNanos, Runnable report) {
        try {
            executor.schedule(report, delayNanos, NANOSECONDS);
            return true;
        } catch (OutOfMemoryError noThreadOrHeap) {
            return !executor.getQueue().isEmpty(); // A report is queued before a thread is asked for.
        }
    }

    /** Logs a fault of the pool's own. It never throws. {@code what} is a constant that completes "Pool NAME ...". */
    void fault(String what, Throwable cause) {
        try {
            long now = platform.nanoTime();
            Long last = loggedAt.get(what);
            if (last == null
                    ? loggedAt.putIfAbsent(what, now) == null
                    : now - last > REPEAT_NANOS && loggedAt.replace(what, last, now)) {
                after(0, () -> logger.accept(what, cause));
            }
        } catch (OutOfMemoryError heapFull) {
            // The caller has calls to serve.
        }
    }

    void startFailed(Throwable cause) {
        if (failedStart.compareAndSet(null, cause)) {
            after(0, this::logFailedStart);
        }
    }

    /** Logs on the calling thread, but only a failed start for which the system gave no thread either. */
    void logIfStranded() {
        if (failedStart.get() != null && executor.getPoolSize() == 0) {
            logFailedStart();
        }
    }

    private void logFailedStart() {
        Throwable cause = failedStart.getAndSet(null);
        if (cause != null) {
            logger.accept("could not start a thread", cause);
        }
    }

    /** Starts the thread if a report waits for it. Returns false if that must be tried again. */
    boolean retry() {
        try {
            if (!executor.getQueue().isEmpty()) {
                executor.prestartCoreThread();
            }
            return true;
        } catch (OutOfMemoryError noThread) {
            return false;
        }
    }
}

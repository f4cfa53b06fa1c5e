package dev.elasticpool.internal.pool;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Logs failed thread starts for the supervisor, which must not wait for a logger. It holds at most one thread, which
 * ends with its report, and one report besides.
 */
final class FailureReporter {
    private final String threadName;
    private final Platform platform;
    private final Consumer<Throwable> logger;
    private final AtomicReference<@Nullable Throwable> pending = new AtomicReference<>();
    private volatile boolean logging;
    private volatile boolean hasNoThread;

    FailureReporter(String poolName, Platform platform, Consumer<Throwable> logger) {
        this.threadName = poolName + "-failure-logger";
        this.platform = platform;
        this.logger = logger;
    }

    void add(Throwable cause) {
        pending.compareAndSet(null, cause);
    }

    /** Starts logging the pending report, if any. Returns false if it must be tried again. For the supervisor alone. */
    boolean dispatch() {
        Throwable cause = logging ? null : pending.getAndSet(null);
        if (cause != null) {
            logging = true;
            try {
                Thread thread = new Thread(() -> log(cause), threadName);
                thread.setDaemon(true);
                platform.start(thread);
                hasNoThread = false;
            } catch (OutOfMemoryError noThread) {
                logging = false;
                hasNoThread = true;
                pending.set(cause);
            }
        }
        return pending.get() == null;
    }

    /** Logs on the calling thread, but only a report for which the system gave no thread. */
    void logIfStranded() {
        Throwable cause = hasNoThread ? pending.getAndSet(null) : null;
        if (cause != null) {
            logger.accept(cause);
        }
    }

    private void log(Throwable cause) {
        try {
            logger.accept(cause);
        } finally {
            logging = false;
        }
    }
}

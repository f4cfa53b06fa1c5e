package dev.elasticpool.dubbo;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;

/**
 * Counts events, and reports them at most once an interval from a thread of its own, so that a slow log never holds up an
 * I/O thread or a worker. Every event is in exactly one report. The thread lives only while events keep coming.
 */
final class EventReporter {
    private final String threadName;
    private final long intervalSeconds;
    private final LongConsumer report;
    private final Runnable onQuiet;
    private final LongAdder events = new LongAdder();
    private final AtomicBoolean active = new AtomicBoolean();
    private final Semaphore hurry = new Semaphore(0);
    private volatile long reported;

    /** {@code report} gets the number of events since it was last called, at most once a second. */
    EventReporter(String poolName, LongConsumer report) {
        this(poolName, 1, report, () -> {});
    }

    /** {@code onQuiet} runs once an interval has passed with no event. */
    EventReporter(String poolName, long intervalSeconds, LongConsumer report, Runnable onQuiet) {
        this.intervalSeconds = intervalSeconds;
        this.onQuiet = onQuiet;
        this.threadName = poolName + "-reporter";
        this.report = report;
    }

    void count() {
        events.increment();
        if (!active.get() && active.compareAndSet(false, true)) {
            try {
                Thread thread = new Thread(this::reportWhileNeeded, threadName);
                thread.setDaemon(true);
                thread.start();
            } catch (OutOfMemoryError noThread) {
                active.set(false); // The count is kept for the next event to report.
            }
        }
    }

    long total() {
        return events.sum();
    }

    /** Reports what is left at once, and lets the thread go. Later events are still reported. */
    void flush() {
        hurry.release(2); // One for the wait in progress, and one for the wait after the last report.
    }

    private void reportWhileNeeded() {
        do {
            try {
                for (long total = total(); total > reported; total = total()) {
                    long fresh = total - reported;
                    reported = total;
                    try {
                        report.accept(fresh);
                    } finally {
                        hurry.tryAcquire(intervalSeconds, TimeUnit.SECONDS);
                    }
                }
                onQuiet.run();
            } catch (InterruptedException stop) {
                return;
            } finally {
                active.set(false);
            }
            // An event since the last read saw this thread still active, and started none.
        } while (total() > reported && active.compareAndSet(false, true));
    }
}

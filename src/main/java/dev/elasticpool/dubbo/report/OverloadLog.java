package dev.elasticpool.dubbo.report;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.Refused;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Reporter;
import dev.elasticpool.internal.stats.Outcome;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Logs the calls that one pool turns away, in a line a second for each kind, and when an overload begins and
 * ends. Whoever turns a call away only counts it. The pool's {@link Reporter} does the rest, stack dumps included.
 */
public final class OverloadLog {
    private static final Logger LOG = LoggerFactory.getLogger(OverloadLog.class);

    /** Dubbo's own category, so that logging set up for its message still applies. */
    private static final Logger DUBBOS_LOG = LoggerFactory.getLogger(AbortPolicyWithReport.class);

    private static final long INTERVAL_NANOS = SECONDS.toNanos(1);

    /** An overload ends after this many intervals with no call turned away, so that bursts count as one. */
    private static final int QUIET_INTERVALS = 5;

    public final DumpWriter dumps;

    final Pool pool;
    final String address;

    private final Events shed = new Events();
    private final Events refused = new Events();
    private final AtomicBoolean reportIsDue = new AtomicBoolean();
    private final AtomicReference<@Nullable Throwable> listenerFailure = new AtomicReference<>();

    // The reporter's alone.
    private boolean overloaded;
    private int quietIntervals;
    private long beganAt;
    private long lastAt;
    private long servedAtStart;
    private long servedAtLast;

    /** The calls turned away in one way. Each is in exactly one report. */
    private static final class Events {
        final LongAdder total = new LongAdder();
        volatile String latest = "";
        long reported;
        long beforeOverload;

        long takeFresh() {
            long fresh = total.sum() - reported;
            reported += fresh;
            return fresh;
        }

        long takeOverloads() {
            long count = reported - beforeOverload;
            beforeOverload = reported;
            return count;
        }
    }

    public OverloadLog(Pool pool, URL url, LongSupplier clock) {
        this.pool = pool;
        address = UserText.printable(url.getProtocol() + "://" + url.getHost() + ":" + url.getPort());
        dumps = new DumpWriter(url.getPort(), clock);
        pool.onTermination(() -> {
            if (reportIsDue.get()) {
                pool.reporter().after(0, this::reportLast);
            }
        });
    }

    public void shed(String message) {
        note(shed, message);
    }

    /** Counts a refusal for overload, and returns its message, which is worded as Dubbo's. */
    public String refused(ThreadPoolExecutor executor, Refused refusal) {
        long completed = executor.getCompletedTaskCount();
        String message = "Thread pool is EXHAUSTED! Thread Name: " + pool.name()
                + ", Pool Size: " + refusal.load.threads
                + " (active: " + refusal.load.running
                + ", core: " + executor.getCorePoolSize()
                + ", max: " + executor.getMaximumPoolSize()
                + ", largest: " + executor.getLargestPoolSize()
                + "), Task: " + (completed + refusal.load.tasks())
                + " (completed: " + completed
                + "), Executor status:(isShutdown:false, isTerminated:false, isTerminating:false), in " + address
                + "! Reason: " + refusal.reason.explanation() + ".";
        note(refused, message);
        return message;
    }

    /** Counts also those of a pool that some tool has built from the parts of this one. */
    public long refusals() {
        return refused.total.sum();
    }

    /** Logged with the next report. */
    void listenerFailed(Throwable failure) {
        listenerFailure.set(failure);
    }

    private void note(Events events, String message) {
        events.latest = message;
        events.total.increment();
        reportSoon();
    }

    private void reportSoon() {
        if (!reportIsDue.get() && reportIsDue.compareAndSet(false, true)) {
            reportAfter(0);
        }
    }

    private void reportAfter(long nanos) {
        if (!pool.reporter().after(nanos, this::reportAndGoOn)) {
            reportIsDue.set(false); // The counts are kept for the next event to report.
        }
    }

    private void reportAndGoOn() {
        try {
            if (report()) {
                quietIntervals = 0;
            } else if (++quietIntervals == QUIET_INTERVALS) {
                end();
            }
        } finally {
            if (overloaded) {
                reportAfter(INTERVAL_NANOS);
            } else {
                reportIsDue.set(false);
                // An event since the report saw one still due, and asked for none.
                if (shed.total.sum() > shed.reported || refusals() > refused.reported) {
                    reportSoon();
                }
            }
        }
    }

    private void reportLast() {
        report();
        end();
    }

    /** Returns whether there was anything to report. */
    private boolean report() {
        long moreShed = shed.takeFresh();
        long moreRefused = refused.takeFresh();
        if (moreShed + moreRefused == 0) {
            return false;
        }
        lastAt = pool.now();
        servedAtLast = pool.tally().total(Outcome.SERVED);
        String holders = pool.isTerminated() ? "" : Diagnosis.holders(pool);
        if (!overloaded) {
            overloaded = true;
            beganAt = lastAt;
            servedAtStart = servedAtLast;
            LOG.warn("Pool " + pool.name() + ": an overload began. " + holders);
        }
        if (moreShed > 0) {
            LOG.warn("Pool " + pool.name() + ": " + moreShed + " calls shed since the last report. The latest: "
                    + shed.latest + " " + holders);
        }
        if (moreRefused > 0) {
            DUBBOS_LOG.warn(refused.latest + " " + moreRefused + " refused since the last report. " + holders);
            Throwable failure = listenerFailure.getAndSet(null);
            if (failure != null) {
                DUBBOS_LOG.error("An exhaustion listener of pool " + pool.name() + " failed", failure);
            }
            if (!pool.isShutDown()) {
                dumps.writeIfDue(pool);
            }
        }
        return true;
    }

    private void end() {
        if (overloaded) {
            overloaded = false;
            LOG.info("Pool " + pool.name() + ": the overload ended after about "
                    + Math.max(1, NANOSECONDS.toSeconds(lastAt - beganAt)) + " s. In all, " + shed.takeOverloads()
                    + " calls were shed, " + refused.takeOverloads() + " were refused, and "
                    + (servedAtLast - servedAtStart) + " tasks were served.");
        }
    }
}

package dev.elasticpool.dubbo.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Reporter;
import dev.elasticpool.internal.stats.Outcome;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Logs the calls that one pool turns away, in a line a second for each kind, and when an overload or a stall
 * begins and ends. Whoever turns a call away only counts it. The pool's {@link Reporter} does the rest, and keeps the
 * record.
 */
public final class OverloadLog {
    private static final Logger LOG = LoggerFactory.getLogger(OverloadLog.class);

    /** Dubbo's own category, so that logging set up for its message still applies. */
    private static final Logger DUBBOS_LOG = LoggerFactory.getLogger(AbortPolicyWithReport.class);

    private static final long INTERVAL_NANOS = SECONDS.toNanos(1);

    /** An overload ends after this many intervals with no call turned away, so that bursts count as one. */
    private static final int QUIET_INTERVALS = 5;

    public final Records records;

    final Pool pool;
    final String address;

    private final String poolId;
    private final RecentSeconds recent;
    private final Events shed = new Events();
    private final Events refused = new Events();
    private final AtomicBoolean reportIsDue = new AtomicBoolean();
    private final AtomicReference<@Nullable Throwable> listenerFailure = new AtomicReference<>();

    /** Set from the first call turned away until the incident ends. */
    private volatile boolean overloaded;

    // The reporter's alone. An incident lasts for as long as the pool is overloaded or stalled.
    private @Nullable Incident incident;
    private int quietIntervals;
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

    public OverloadLog(String poolId, Pool pool, URL url) {
        this.poolId = poolId;
        this.pool = pool;
        address = UserText.printable(url.getProtocol() + "://" + url.getHost() + ":" + url.getPort());
        records = new Records(poolId, url.getPort());
        recent = new RecentSeconds(pool);
        pool.onTermination(() -> {
            if (reportIsDue.get()) {
                pool.reporter().after(0, this::reportLast);
            }
        });
    }

    /** For the keeper. Returns whether the pool is in use. */
    public boolean watch(long now) {
        boolean inUse = recent.advance(now);
        if (recent.isStalled()) {
            reportSoon();
        }
        return inUse;
    }

    /** Says that the pool is stalled or overloaded. Empty if it is neither. */
    public String trouble() {
        return recent.isStalled()
                ? "Pool " + poolId + " is stalled"
                : overloaded ? "Pool " + poolId + " is overloaded" : "";
    }

    public void shed(String message) {
        note(shed, message);
    }

    /** Counts a refusal for overload, and returns its message, which is worded as Dubbo's. */
    public String refused(ThreadPoolExecutor executor, Refusal refusal) {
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
            if (!report() && ++quietIntervals >= QUIET_INTERVALS) {
                end();
            }
        } finally {
            if (incident != null) {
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
        boolean turnedAway = moreShed + moreRefused > 0;
        if (!turnedAway && (!recent.isStalled() || pool.isTerminated())) {
            return false;
        }
        lastAt = pool.now();
        servedAtLast = pool.tally().total(Outcome.SERVED);
        Incident current = incident;
        boolean begins = current == null;
        if (current == null) {
            current = new Incident(poolId, pool, recent);
            incident = current;
            servedAtStart = servedAtLast;
        }
        quietIntervals = 0;
        current.addSeconds();
        String headline = "";
        try {
            boolean looks = records.isEnabled() && current.needsLook(lastAt);
            if ((begins || turnedAway || looks) && !pool.isTerminated()) {
                PoolSnapshot calls = new PoolSnapshot(pool, Stream.empty());
                headline = Diagnosis.headline(calls);
                if (looks && current.look(calls, headline)) {
                    records.write(current); // Before any line is logged: a logger that blocks may be the trouble.
                }
            }
        } finally {
            if (turnedAway) {
                logTurnedAway(moreShed, moreRefused, headline);
            } else if (begins) {
                LOG.warn("Pool " + pool.name() + ": a stall began. " + headline);
            }
        }
        return true;
    }

    private void logTurnedAway(long moreShed, long moreRefused, String headline) {
        if (!overloaded) {
            overloaded = true;
            LOG.warn("Pool " + pool.name() + ": an overload began. " + headline);
        }
        if (moreShed > 0) {
            LOG.warn("Pool " + pool.name() + ": " + moreShed + " calls shed since the last report. The latest: "
                    + shed.latest + " " + headline);
        }
        if (moreRefused > 0) {
            DUBBOS_LOG.warn(refused.latest + " " + moreRefused + " refused since the last report. " + headline);
            Throwable failure = listenerFailure.getAndSet(null);
            if (failure != null) {
                DUBBOS_LOG.error("An exhaustion listener of pool " + pool.name() + " failed", failure);
            }
        }
    }

    private void end() {
        Incident ended = incident;
        if (ended == null) {
            return;
        }
        incident = null;
        boolean wasOverload = overloaded;
        overloaded = false;
        String totals = "In all, " + shed.takeOverloads() + " calls were shed, " + refused.takeOverloads()
                + " were refused, and " + (servedAtLast - servedAtStart) + " tasks were served.";
        if (records.isEnabled() && ended.hasEvidence()) {
            ended.end(lastAt, totals + (pool.isShutDown() ? " The pool was shut down." : stuckCalls()));
            records.write(ended);
        }
        LOG.info("Pool " + pool.name() + ": the " + (wasOverload ? "overload" : "stall") + " ended after about "
                + ended.secondsUntil(lastAt) + " s. " + totals + stuckCalls());
    }

    private String stuckCalls() {
        return recent.stuck() == 0 ? "" : " Calls that are still stuck: " + recent.stuck() + ".";
    }
}

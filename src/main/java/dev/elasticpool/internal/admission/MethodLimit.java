package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.limit.AutoRule;
import dev.elasticpool.internal.limit.DeadlineRule;
import dev.elasticpool.internal.limit.Sample;

/**
 * Internal. One method's limit in an adaptive pool. Its callers' deadline caps it. Where that is a poor guide
 * and the method fills the pool, trials of throughput look for a lower one.
 */
public final class MethodLimit {
    /** Trials are for a method that fills the pool: one that waits while it holds one thread in this many, or more. */
    private static final int FILLS_ONE_IN = 4;

    /** A limit from trials knows nothing of the next load, so it goes once nothing has waited for this long. */
    private static final long CALM_NANOS = SECONDS.toNanos(1);

    final DeadlineRule deadline;

    private AutoRule trials = new AutoRule();
    private boolean limitedByTrials;
    private long fullAt;
    private Sample sample = new Sample();
    private long sampledAt;
    private volatile int limit = DeadlineRule.OPEN;
    private volatile String reason;

    MethodLimit(long now) {
        deadline = new DeadlineRule(now);
        sampledAt = now;
        reason = deadline.reason();
    }

    /** The most calls that may be in flight, or {@link Integer#MAX_VALUE}. */
    public int limit() {
        return limit;
    }

    public String reason() {
        return reason;
    }

    void started(Call call, int floor, long now) {
        deadline.started(call.timeoutNanos, call.inFlightAtStart, now);
        if (!limitedByTrials && Math.max(floor, deadline.limit()) < limit) {
            limit = Math.max(floor, deadline.limit());
            reason = deadline.reason();
        }
    }

    void finished(Call call, long now) {
        deadline.finished(call.startedAt - call.arrivedAt, now - call.startedAt, call.inFlightAtStart, now);
        sample.served++;
        sample.runNanos += now - call.startedAt;
    }

    void turnedAway() {
        sample.refused++;
    }

    void update(MethodShare method, boolean quickerSuffers, int floor, int threads, long now) {
        int inFlight = method.cap.inFlight;
        boolean wanted = method.waiting > 0 || sample.refused > 0;
        deadline.update(inFlight, wanted, quickerSuffers, now);
        boolean fills = wanted && (limitedByTrials || (inFlight >= threads / FILLS_ONE_IN && deadline.needsTrials()));
        if (fills) {
            fullAt = now;
        } else if (limitedByTrials && now - fullAt > CALM_NANOS) {
            trials = new AutoRule();
        }
        sample.nanos = now - sampledAt;
        sample.floor = floor;
        sample.ceiling = Math.max(floor, threads);
        sample.running = inFlight;
        sample.waiting = fills ? method.waiting : 0;
        sample.refused = fills ? sample.refused : 0;
        trials.accept(sample);
        // A trial judges its own limit, so nothing else may move it meanwhile.
        limitedByTrials = trials.limit() < threads;
        limit = Math.max(floor, limitedByTrials ? trials.limit() : deadline.limit());
        reason = limitedByTrials ? trials.reason() : deadline.reason();
        sample = new Sample();
        sampledAt = now;
    }
}

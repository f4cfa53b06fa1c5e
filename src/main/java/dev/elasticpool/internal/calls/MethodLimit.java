package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.policy.AutoRule;
import dev.elasticpool.internal.policy.DeadlineRule;
import dev.elasticpool.internal.policy.Sample;

/**
 * Internal. One method's limit in an adaptive pool. Its callers' deadline caps it. Where that is far off or missing,
 * trials of throughput look for a lower one.
 */
public final class MethodLimit {
    /** From this timeout, a method could hold all the threads and still be in time, so trials have a say. */
    private static final double LONG_TIMEOUT_NANOS = (double) SECONDS.toNanos(10);

    final DeadlineRule deadline;

    private final AutoRule trials = new AutoRule();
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

    void finished(Call call, long now) {
        deadline.finished(now - call.startedAt, call.inFlightAtStart, now);
        sample.served++;
        sample.runNanos += now - call.startedAt;
    }

    void turnedAway() {
        sample.refused++;
    }

    void update(MethodShare method, double bearableNanos, int floor, int threads, long now) {
        int inFlight = method.cap.inFlight;
        boolean wanted = method.waiting > 0 || sample.refused > 0;
        deadline.update(wanted && inFlight >= Math.max(floor, deadline.limit()), bearableNanos, now);
        int next = deadline.limit();
        String why = deadline.reason();
        if (deadline.timeoutNanos() == 0 || deadline.timeoutNanos() >= LONG_TIMEOUT_NANOS) {
            sample.nanos = now - sampledAt;
            sample.floor = floor;
            sample.ceiling = Math.max(floor, threads);
            sample.running = inFlight;
            sample.waiting = method.waiting;
            trials.accept(sample);
            if (trials.limit() <= next) {
                next = trials.limit();
                why = trials.reason();
            }
        }
        limit = Math.max(floor, next);
        reason = why;
        sample = new Sample();
        sampledAt = now;
    }
}

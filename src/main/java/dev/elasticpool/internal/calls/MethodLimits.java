package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elasticpool.internal.policy.DeadlineRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Moves the limits of an adaptive pool's methods, as calls come and go. It needs no timer while none waits. */
final class MethodLimits {
    private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    /** The methods that have had a call since they were last found idle. */
    private final Map<MethodShare, MethodLimit> active = new LinkedHashMap<>();

    /** The lowest limit, or 0 while methods have no limits. */
    private int floor;

    private long updatedAt;

    MethodLimits(long now) {
        updatedAt = now;
    }

    void setFloor(int floor) {
        this.floor = floor;
    }

    /** A lane of the provider's own application has a limit to itself, since the calls in flight may be waiting for it. */
    boolean allow(Lane lane, Call call) {
        MethodLimit limit = lane.method.limit;
        return floor == 0
                || limit == null
                || (call.fromSelf ? lane.inFlight : lane.method.cap.inFlight) < limit.limit();
    }

    void started(Call call, long now) {
        if (floor > 0) {
            call.inFlightAtStart = call.method.cap.inFlight;
            activate(call.method, now).deadline.started(call.timeoutNanos, call.inFlightAtStart, now);
        }
    }

    void finished(Call call, long now) {
        if (floor > 0 && call.inFlightAtStart > 0) {
            activate(call.method, now).finished(call, now);
        }
    }

    void turnedAway(Call call) {
        MethodLimit limit = call.method.limit;
        if (limit != null) {
            limit.turnedAway();
        }
    }

    private MethodLimit activate(MethodShare method, long now) {
        MethodLimit limit = method.limit;
        if (limit == null) {
            limit = new MethodLimit(now);
            method.limit = limit;
        }
        if (!method.sized) {
            method.sized = true;
            active.put(method, limit);
        }
        return limit;
    }

    void updateIfDue(int threads, long now) {
        if (floor == 0 || now - updatedAt < INTERVAL_NANOS) {
            return;
        }
        updatedAt = now;
        List<DeadlineRule> slowed = active.values().stream()
                .map(limit -> limit.deadline)
                .filter(rule -> rule.delayForOthers() < Double.MAX_VALUE)
                .collect(Collectors.toList());
        active.forEach((method, limit) -> {
            double bearable = Double.MAX_VALUE;
            for (DeadlineRule other : slowed) {
                if (other.bestNanos() < limit.deadline.bestNanos()) {
                    bearable = Math.min(bearable, other.delayForOthers());
                }
            }
            limit.update(method, bearable, floor, threads, now);
        });
        active.keySet().removeIf(method -> {
            method.sized = method.cap.inFlight > 0 || method.waiting > 0 || now - method.movedAt < 10 * INTERVAL_NANOS;
            return !method.sized;
        });
    }
}

package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Moves the limits of an adaptive pool's methods, as calls come and go. It needs no timer while none waits. */
final class MethodLimits {
    /** The pace that the rules are made for. */
    private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    /** A method that has had no call for this long is left out of the updates, until its next. */
    private static final long IDLE_NANOS = 10 * INTERVAL_NANOS;

    /** A method yields only to one that is this many times quicker. */
    private static final double QUICKER = 2;

    /** The methods that have had a call since they were last found idle. */
    private final Map<MethodShare, MethodLimit> active = new LinkedHashMap<>();

    /** A rule that fails must not cost a call its slot or its outcome. */
    private final Consumer<Throwable> onFailure;

    /** The lowest limit, or 0 while methods have no limits. */
    private int floor;

    private long updatedAt;

    MethodLimits(long now, Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
        updatedAt = now;
    }

    void setFloor(int floor) {
        this.floor = floor;
    }

    /** A caller with nothing in flight may pass the limit by one call, since those in flight may be waiting for it. */
    boolean allow(Lane lane) {
        MethodLimit limit = lane.method.limit;
        return floor == 0
                || limit == null
                || lane.method.cap.inFlight < limit.limit()
                || (lane.inFlight == 0 && lane.method.lanesInFlight <= limit.limit());
    }

    void started(Call call, long now) {
        if (floor > 0) {
            call.inFlightAtStart = call.method.cap.inFlight;
            try {
                activate(call.method, now).started(call, floor, now);
            } catch (RuntimeException | Error failure) {
                onFailure.accept(failure);
            }
        }
    }

    void finished(Call call, long now) {
        if (floor > 0 && call.inFlightAtStart > 0) {
            try {
                activate(call.method, now).finished(call, now);
            } catch (RuntimeException | Error failure) {
                onFailure.accept(failure);
            }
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
        if (!method.limitIsActive) {
            method.limitIsActive = true;
            active.put(method, limit);
        }
        return limit;
    }

    void updateIfDue(int threads, long now) {
        if (floor == 0 || now - updatedAt < INTERVAL_NANOS) {
            return;
        }
        updatedAt = now;
        try {
            update(threads, now);
        } catch (RuntimeException | Error failure) {
            onFailure.accept(failure);
        }
    }

    private void update(int threads, long now) {
        double quickestSuffering = active.values().stream()
                .filter(limit -> limit.deadline.suffers())
                .mapToDouble(limit -> limit.deadline.bestNanos())
                .min()
                .orElse(Double.MAX_VALUE);
        active.forEach((method, limit) ->
                limit.update(method, quickestSuffering < limit.deadline.bestNanos() / QUICKER, floor, threads, now));
        active.keySet().removeIf(method -> {
            method.limitIsActive = method.cap.inFlight > 0 || method.waiting > 0 || now - method.movedAt < IDLE_NANOS;
            return !method.limitIsActive;
        });
    }
}

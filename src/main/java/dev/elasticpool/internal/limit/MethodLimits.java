package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. Watches a pool's methods, and moves their limits. Not thread-safe. */
public final class MethodLimits {
    /** How often the pool must look while it {@link #watchesAny watches any} method. */
    public static final long LOOK_NANOS = MILLISECONDS.toNanos(20);

    /** A method with fewer calls in flight has no queue worth moving. */
    private static final int WATCHED_FROM = 3;

    /** How long the rules remember what they saw: that a method used a place, was slowed, or was held back. */
    static final long MEMORY_NANOS = SECONDS.toNanos(2);

    /** The JVM has paused if this many looks are missed and no call starts or ends. Busy cores delay only the looks. */
    private static final int PAUSE_LOOKS = 10;

    /** By identity hash code. An object becomes one when two handlers are parked on it. */
    private final Map<Integer, SharedPlace> places = new LinkedHashMap<>();

    /** For the calls of methods that are not watched. */
    private final Cohort unwatched = new Cohort();

    private @Nullable MethodLimit firstWatched;

    /** The last look, start or end. */
    private long stirredAt;

    private boolean pausedSinceLook;

    /** After a pause of the JVM, until when run times say nothing of queues. */
    private long pauseFeltUntil;

    // These two allocate nothing.

    /** {@code timeoutNanos} is what the caller is taken to wait. A {@code sheddable} call is of no use after that. */
    public Cohort started(MethodLimit method, long timeoutNanos, boolean sheddable, long now) {
        stir(now);
        method.started(timeoutNanos, sheddable, now);
        if (++method.inFlight >= WATCHED_FROM && !method.watched) {
            watch(method);
            method.pace.resume();
        }
        method.pace.started(now);
        Cohort cohort = method.watched ? method.trend.open : unwatched;
        cohort.started(method.inFlight, now);
        return cohort;
    }

    /** {@code ranNanos} is negative for a call that did not run after all. */
    public void ended(MethodLimit method, Cohort cohort, long startedAt, long ranNanos) {
        boolean atOnce = (double) ranNanos < Trend.AT_ONCE * method.timeoutNanos;
        if (ranNanos >= 0) {
            stir(startedAt + ranNanos);
            method.hang.answeredAt =
                    (double) ranNanos < method.timeoutNanos ? startedAt + ranNanos : method.hang.answeredAt;
        }
        method.inFlight--;
        cohort.ended(startedAt, atOnce ? 0 : ranNanos);
        method.pace.ended(startedAt, ranNanos);
        method.pace.movedAt = atOnce ? method.pace.movedAt : startedAt + ranNanos;
    }

    private void stir(long now) {
        long still = now - stirredAt;
        stirredAt = still < 0 && firstWatched != null ? stirredAt : now; // Threads read the clock before the lock.
        if (firstWatched == null) {
            pauseFeltUntil = now;
        } else if (still > PAUSE_LOOKS * LOOK_NANOS) {
            pausedSinceLook = true;
            pauseFeltUntil = now + still;
        }
    }

    private void watch(MethodLimit method) {
        method.watched = true;
        method.nextWatched = firstWatched;
        firstWatched = method;
    }

    public boolean watchesAny() {
        return firstWatched != null;
    }

    /**
     * Moves the limits by one look.
     *
     * @param floor the lowest limit, or zero to only watch
     * @param hasQueue whether a call that is held back can wait
     */
    public void update(Look look, int floor, boolean hasQueue, long now) {
        List<MethodLimit> watched = new ArrayList<>();
        for (MethodLimit method = firstWatched; method != null; method = method.nextWatched) {
            watched.add(method);
            method.floor = floor;
        }
        stir(now);
        look.places.forEach((id, waiting) -> {
            if (waiting.size() > 1 || waiting.values().iterator().next().count > 1) {
                places.computeIfAbsent(id, key -> new SharedPlace(key, now));
            }
        });
        places.entrySet().removeIf(place -> !place.getValue().see(look.at(place.getKey()), now));
        places.forEach((id, place) -> look.crowded = place.judge(hasQueue, now) ? id : look.crowded);
        HiddenQueues.update(watched, now - pauseFeltUntil >= 0, now);
        for (MethodLimit method : watched) {
            method.seen.relax(method, now);
            method.hang.follow(method, look.overdue.getOrDefault(method, 0), now);
            method.publish();
            if (pausedSinceLook || method.isAtRest()) {
                method.trend = new Trend();
                method.seen.holds = 0;
            }
        }
        pausedSinceLook = false;
        firstWatched = null;
        for (MethodLimit method : watched) {
            method.watched = false;
            if (!method.isAtRest()) {
                watch(method);
            }
        }
    }
}

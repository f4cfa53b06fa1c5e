package dev.elasticpool.internal.limit;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Internal. Where a pool's handlers were parked at one moment. An object is known only by its identity hash code. */
public final class Look {
    /** Stands for every monitor, since a thread that is blocked on one does not say which. */
    public static final int MONITOR = -1;

    /** Where handlers that compute wait for their turn. */
    public static final int CORES = -2;

    public static final int NOWHERE = 0;

    /** This many calls for each core are not taken to wait. With one, a short call would wait for a long one to end. */
    public static final int CALLS_A_CORE = 2;

    /** One method's handlers that are parked on one object. */
    static final class Waiters {
        int count;

        /** How many of them were there at the look before. */
        int stayed;

        long longestNanos;

        /** How many have waited that long, as far as looks can tell. */
        int oldest;

        /** At the cores, how many compute, whether or not they are taken to wait. */
        int computing;

        void add(Waiters others) {
            count += others.count;
            stayed += others.stayed;
            addOldest(others.oldest, others.longestNanos);
        }

        private void addOldest(int calls, long nanos) {
            oldest = (nanos > longestNanos ? 0 : oldest) + (nanos < longestNanos ? 0 : calls);
            longestNanos = Math.max(longestNanos, nanos);
        }
    }

    final Map<Integer, Map<MethodLimit, Waiters>> places = new LinkedHashMap<>();

    /** How many of each method's handlers have outlasted their caller's wait. */
    final Map<MethodLimit, Integer> overdue = new HashMap<>();

    /** A place whose line the rules have found too long, for whoever looks to learn its name. */
    public int crowded = NOWHERE;

    public void addOverdue(MethodLimit method) {
        overdue.merge(method, 1, Integer::sum);
    }

    Map<MethodLimit, Waiters> at(int place) {
        return places.getOrDefault(place, Collections.emptyMap());
    }

    private Waiters of(MethodLimit method, int place) {
        return places.computeIfAbsent(place, key -> new LinkedHashMap<>(2))
                .computeIfAbsent(method, key -> new Waiters());
    }

    public void addComputing(MethodLimit method) {
        of(method, CORES).computing++;
    }

    /** {@code waitedNanos} is zero for a handler that the look before did not see there. */
    public void add(MethodLimit method, int place, long waitedNanos) {
        Waiters waiters = of(method, place);
        waiters.count++;
        waiters.stayed += waitedNanos > 0 ? 1 : 0;
        waiters.addOldest(1, waitedNanos);
    }
}

package dev.elasticpool.internal.limit;

/** The limit that a method has for a queue that its handlers were seen in. */
final class SeenLimit {
    /** {@link #holds} follows about this many looks. */
    static final int SMOOTHING = 16;

    /** While a limit holds calls back and there is no line, each look raises it by one call in this many, and one more. */
    private static final int GROWTH_PART = 8;

    /** A limit that has held no call back for this long goes. */
    private static final long UNUSED_NANOS = MethodLimits.MEMORY_NANOS / 4;

    int limit = MethodLimit.OPEN;
    Reason reason = Reason.OPEN;

    /** How many of its calls have lately been in flight, and parked at no shared place. */
    double holds;

    private int place;
    private int parked;
    private long parkedAt;

    /** Whether it has given up a place to a lighter method. It then takes places back only one at a time. */
    private boolean yields;

    /** When it was last cut or raised for a lighter method's sake, or held more than its limit. */
    private long movedAt;

    /** When a handler last had to wait at the place that it is limited for. */
    private long lineAt;

    void park(int calls, long now) {
        parked = parkedAt(now) + calls;
        parkedAt = now;
    }

    /** How many of its calls the look at this time saw at shared places. */
    private int parkedAt(long now) {
        return parkedAt == now ? parked : 0;
    }

    int held(MethodLimit method, long now) {
        return Math.max(0, method.inFlight - parkedAt(now));
    }

    /** Not only what it holds now, since a backlog of quick calls takes every place for a moment. */
    int places(MethodLimit method, long now) {
        return Math.max(held(method, now), (int) Math.min(limit, Math.round(holds)));
    }

    boolean isFor(int id) {
        return limit != MethodLimit.OPEN && place == id;
    }

    void sawLine(int id, long now) {
        lineAt = id == place ? now : lineAt;
    }

    /** Leaves it the places that it holds, and one call that waits. */
    void cut(MethodLimit method, int id, Reason why, long now) {
        if (!method.watched) {
            return;
        }
        if (limit == MethodLimit.OPEN) {
            yields = false;
            movedAt = now;
            method.heldBackAt = now;
        }
        limit = Math.min(yields ? limit : MethodLimit.OPEN, places(method, now) + 1);
        place = id;
        lineAt = now;
        reason = why;
    }

    /** A wait that began before the last cut had taken effect says nothing of it. */
    void yieldOne(MethodLimit method, long waitedNanos, Reason why, long now) {
        if (limit != MethodLimit.OPEN && now - waitedNanos - movedAt > 0) {
            limit = Math.max(1, Math.min(limit, places(method, now) - 1));
            reason = why;
            yields = true;
            movedAt = now;
        }
    }

    /** Raises a limit that holds calls back while its line is over or none of them waits, and drops one that holds none back. */
    void relax(MethodLimit method, long now) {
        holds += (held(method, now) - holds) / SMOOTHING;
        if (limit == MethodLimit.OPEN) {
            return;
        }
        movedAt = held(method, now) > limit ? now : movedAt;
        boolean binds = now - method.heldBackAt < 2 * MethodLimits.LOOK_NANOS && method.inFlight >= limit;
        boolean lineIsOver = now - lineAt > MethodLimits.MEMORY_NANOS;
        yields &= !lineIsOver;
        if (now - method.heldBackAt > UNUSED_NANOS) {
            limit = MethodLimit.OPEN;
        } else if (binds && !yields && (lineIsOver || parkedAt(now) == 0)) {
            limit += 1 + limit / GROWTH_PART;
        } else if (binds && yields && (double) Math.min(now - movedAt, now - lineAt) > method.pace.recentNanos()) {
            limit++;
            movedAt = now;
        }
    }
}

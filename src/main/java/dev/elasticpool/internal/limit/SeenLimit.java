package dev.elasticpool.internal.limit;

/** The limit that a method has for a queue that its handlers were seen in. */
final class SeenLimit {
    /** {@link #holds} follows about this many looks, and {@link #needs} falls over this many run times. */
    static final int SMOOTHING = 16;

    /** While a limit holds calls back and there is no line, each look raises it by one call in this many, and one more. */
    private static final int GROWTH_PART = 8;

    /** A cut lets one call wait, and one more for each so many that it keeps, since those reach the line unevenly. */
    private static final int WAITING_PART = 12;

    /** A limit that has held no call back for this long goes. */
    private static final long UNUSED_NANOS = MethodLimits.MEMORY_NANOS / 4;

    int limit = MethodLimit.OPEN;
    Reason reason = Reason.OPEN;

    /** How many of its calls have lately been in flight, and parked at no shared place. */
    double holds;

    /** Under a limit: how many of its calls have lately been anywhere but in the line that the limit is for. */
    private double needs;

    private int place;

    // How many of its calls the look at parkedAt saw at any shared place, and at the one that it is limited for.
    private int parked;
    private int inLine;
    private long parkedAt;

    /** Whether it has given up a place to a lighter method. It then takes places back only one at a time. */
    private boolean yields;

    /** When it was last cut or raised for a lighter method's sake, or held more than its limit. */
    private long movedAt;

    /** When a handler last had to wait at the place that it is limited for. */
    private long lineAt;

    void park(int id, int calls, long now) {
        forgetEarlierLook(now);
        parked += calls;
        inLine = id == place ? calls : inLine;
    }

    private void forgetEarlierLook(long now) {
        if (parkedAt != now) {
            parked = 0;
            inLine = 0;
            parkedAt = now;
        }
    }

    int held(MethodLimit method, long now) {
        forgetEarlierLook(now);
        return Math.max(0, method.inFlight - parked);
    }

    /** Not only those of this moment, since a backlog of quick calls takes every place for a moment. */
    int proceeding(MethodLimit method, int waiting) {
        return Math.max(method.inFlight - waiting, (int)
                Math.min(limit, Math.round(limit == MethodLimit.OPEN ? holds : needs)));
    }

    boolean isFor(int id) {
        return limit != MethodLimit.OPEN && place == id;
    }

    void sawLine(int id, long now) {
        lineAt = id == place ? now : lineAt;
    }

    /** Leaves it the calls that are not {@code waiting} at this place, and a few that are. */
    void cut(MethodLimit method, int id, int waiting, Reason why, long now) {
        if (!method.watched) {
            return;
        }
        int kept = proceeding(method, waiting);
        if (limit == MethodLimit.OPEN) {
            needs = kept;
            yields = false;
            movedAt = now;
            method.heldBackAt = now;
        }
        limit = Math.min(yields ? limit : MethodLimit.OPEN, kept + 1 + kept / WAITING_PART);
        place = id;
        inLine = waiting;
        lineAt = now;
        reason = why;
    }

    /** Makes the next cut leave no more than these calls, and a few in the line. */
    void needAtMost(double calls) {
        needs = Math.min(needs, calls);
    }

    void raiseByOne(MethodLimit method, int id) {
        limit += isFor(id) && method.inFlight >= limit ? 1 : 0;
    }

    /** A wait that began before the last cut had taken effect says nothing of it. */
    void yieldOne(MethodLimit method, int id, long waitedNanos, Reason why, long now) {
        forgetEarlierLook(now);
        if (isFor(id) && now - waitedNanos - movedAt > 0) {
            limit = Math.max(1, Math.min(limit, proceeding(method, inLine) - 1));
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
        followNeeds(method);
        movedAt = held(method, now) > limit ? now : movedAt;
        boolean binds = now - method.heldBackAt < 2 * MethodLimits.LOOK_NANOS && method.inFlight >= limit;
        boolean lineIsOver = now - lineAt > MethodLimits.MEMORY_NANOS;
        yields &= !lineIsOver;
        if (now - method.heldBackAt > UNUSED_NANOS) {
            limit = MethodLimit.OPEN;
        } else if (binds && !yields && (lineIsOver || inLine == 0)) {
            limit += 1 + limit / GROWTH_PART;
        } else if (binds && yields && (double) Math.min(now - movedAt, now - lineAt) > method.pace.recentNanos()) {
            limit++;
            movedAt = now;
        }
    }

    /**
     * A cut first empties the work that comes before the line, so that fewer calls seem to be needed than are. Cutting
     * again for that would leave the place idle. So this rises within some looks, and falls only over some run times.
     */
    private void followNeeds(MethodLimit method) {
        double change = Math.max(0, method.inFlight - inLine) - needs;
        double looksARun = Math.max(1, method.pace.usualNanos / MethodLimits.LOOK_NANOS);
        needs += change / (change < 0 ? SMOOTHING * looksARun : SMOOTHING);
    }
}

package dev.elasticpool.internal.limit;

/** One method at one {@link SharedPlace}, and whether its calls that are parked nowhere really hold that place. */
final class PlaceUser {
    /*
     * A pool with a line is full, however few are in the line. So if a method's holders fall away under a limit, and come
     * back without it, they were busy with something else, and nobody was waiting for them.
     */

    /** A place that still has this share of its holders is as full as it was. */
    private static final double FULL = 0.6;

    static final Look.Waiters NONE = new Look.Waiters();

    private enum Standing {
        HOLDER,
        ON_TRIAL,
        NO_HOLDER
    }

    final MethodLimit method;
    Look.Waiters waiters = NONE;
    long seenAt;

    /** How much of the place it has lately had. */
    double use;

    /** How many of its calls have lately seemed to hold the place while there was a line, and how many did before a limit. */
    private double busy;

    private double busyUncut;

    private Standing standing = Standing.HOLDER;
    private long trialFrom;

    PlaceUser(MethodLimit method) {
        this.method = method;
    }

    boolean isHolder() {
        return standing == Standing.HOLDER;
    }

    /** Negative if it has lost more holders under a limit than a full place would. */
    double spareHolders() {
        return busy - FULL * busyUncut;
    }

    /**
     * For a look that found a line. Holders cannot come back while the calls from before a cut are {@code draining}, and
     * then need up to a timeout.
     */
    void sawLine(boolean anyLimit, boolean draining, long now) {
        trialFrom = draining ? now : trialFrom;
        busy += (method.seen.held(method, now) - busy) / (busy == 0 ? 1 : SeenLimit.SMOOTHING);
        double trialNanos = Math.max(method.timeoutNanos, (double) MethodLimits.MEMORY_NANOS);
        if (standing == Standing.ON_TRIAL && (double) (now - trialFrom) > trialNanos) {
            standing = spareHolders() < 0 ? Standing.HOLDER : Standing.NO_HOLDER;
            busyUncut = busy;
        } else if (isHolder() && !anyLimit) {
            busyUncut = busy;
        }
    }

    /** For when the place as a whole has lost holders under a limit. */
    void answerForLoss(int place, long now) {
        if (method.seen.isFor(place) && spareHolders() < 0) {
            standing = Standing.ON_TRIAL;
            trialFrom = now;
        } else {
            busyUncut = busy;
        }
    }
}

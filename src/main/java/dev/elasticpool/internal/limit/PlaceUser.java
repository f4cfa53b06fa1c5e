package dev.elasticpool.internal.limit;

/** One method at one {@link SharedPlace}, and whether its calls that are parked nowhere really hold that place. */
final class PlaceUser {
    /*
     * A pool with a line is full, however few are in the line. So if a method's holders fall away under a limit, and come
     * back without it, they were busy with something else, and nobody was waiting for them.
     *
     * They also fall away when its query slows, and freeing it then would flood the line with its backlog. So the limit goes
     * only if the line does not look like a queue: it is out of {@link Order}, or no cut makes it short.
     */

    /** A place that still has this share of its holders is as full as it was. */
    private static final double FULL = 0.6;

    static final Look.Waiters NONE = new Look.Waiters();

    private enum Standing {
        HOLDER,

        /** Keeps its limit, while the other users are judged without it. */
        DOUBTED,

        /** Freed, to see whether its holders come back. */
        ON_TRIAL,

        NO_HOLDER
    }

    final MethodLimit method;
    Look.Waiters waiters = NONE;
    long seenAt;

    /** How much of the place it has lately had. */
    double use;

    /** Whether some of its calls are known to be at other work. It then needs more calls in flight than it holds. */
    boolean worksElsewhere;

    /** How many of its calls have lately seemed to hold the place while there was a line, and how many did before a limit. */
    private double busy;

    private double busyUncut;

    private Standing standing = Standing.HOLDER;
    private long since;

    PlaceUser(MethodLimit method) {
        this.method = method;
    }

    boolean isHolder() {
        return standing == Standing.HOLDER;
    }

    boolean isDoubted() {
        return standing == Standing.DOUBTED;
    }

    boolean isFreed() {
        return standing == Standing.ON_TRIAL || standing == Standing.NO_HOLDER;
    }

    /** Negative if it has lost more holders under a limit than a full place would. */
    double spareHolders() {
        return busy - FULL * busyUncut;
    }

    /**
     * For a look that found a line. A cut cannot show its effect while the calls from before it are {@code draining}, and
     * then needs up to a timeout.
     */
    void sawLine(boolean anyLimit, boolean draining, boolean isShort, long now) {
        since = draining ? now : since;
        busy += (method.seen.held(method, now) - busy) / (busy == 0 ? 1 : SeenLimit.SMOOTHING);
        boolean timeIsUp = (double) (now - since) > Math.max(method.timeoutNanos, (double) MethodLimits.MEMORY_NANOS);
        if (isDoubted()) {
            method.seen.needAtMost(busy);
            if (isShort) {
                worksElsewhere = true;
                stand(Standing.HOLDER, now);
            } else if (timeIsUp) {
                stand(Standing.ON_TRIAL, now);
            }
        } else if (standing == Standing.ON_TRIAL && timeIsUp) {
            stand(spareHolders() < 0 ? Standing.HOLDER : Standing.NO_HOLDER, now);
        } else if (standing == Standing.NO_HOLDER
                && !draining
                && 2.0 * (double) waiters.longestNanos > method.timeoutNanos) {
            stand(Standing.HOLDER, now); // It may have become one, and has little to lose.
        } else if (isHolder() && !anyLimit) {
            busyUncut = busy;
        }
    }

    /** For when the place as a whole has lost holders under a limit. */
    void answerForLoss(int place, boolean inTurn, long now) {
        if (!method.seen.isFor(place) || spareHolders() >= 0) {
            stand(Standing.HOLDER, now);
        } else {
            stand(inTurn ? Standing.DOUBTED : Standing.ON_TRIAL, now);
        }
    }

    private void stand(Standing next, long now) {
        standing = next;
        since = now;
        busyUncut = isHolder() ? busy : busyUncut;
    }
}

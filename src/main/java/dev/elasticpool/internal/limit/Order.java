package dev.elasticpool.internal.limit;

/** Whether handlers leave a line in turn, as they do a queue. Those that each wait for their own reply overtake each other. */
final class Order {
    /** Some only seem to overtake: a handler that leaves and comes back between two looks seems to have stayed. */
    private static final double MOST_OVERTAKING = 0.25;

    // At the last look.
    private int waiters;
    private int oldest;
    private long oldestSince;

    // How many have lately left between two looks, and how many of those came later than one that stayed.
    private double leaving;
    private double overtaking;

    boolean isInTurn() {
        return overtaking <= MOST_OVERTAKING * leaving;
    }

    void follow(Look.Waiters all, long now) {
        int left = waiters - all.stayed;
        boolean oldestStayed = all.stayed > 0 && now - all.longestNanos == oldestSince;
        leaving += (Math.max(0, left) - leaving) / SeenLimit.SMOOTHING;
        overtaking += ((oldestStayed ? left - (oldest - all.oldest) : 0) - overtaking) / SeenLimit.SMOOTHING;
        waiters = all.count;
        oldest = all.oldest;
        oldestSince = now - all.longestNanos;
    }
}

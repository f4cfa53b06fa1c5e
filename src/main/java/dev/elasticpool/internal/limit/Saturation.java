package dev.elasticpool.internal.limit;

/** Follows a pool's samples: which of them measure its capacity, and how long it has been stalled or calm. */
final class Saturation {
    /** A sample this many times the usual length spans a pause of the JVM, and would read as lost throughput. */
    private static final int PAUSE = 2;

    /** The usual length follows about this many samples. */
    private static final int SMOOTHING = 3;

    private final long intervalNanos;
    private long usualNanos;
    private boolean wasSteady;
    private boolean wasUsable;
    private long silentNanos;
    private long calmNanos;

    Saturation(long intervalNanos) {
        this.intervalNanos = intervalNanos;
        this.usualNanos = intervalNanos;
    }

    /** Returns whether the sample measures capacity: the pool was saturated, and within its limit, at both ends. */
    boolean accept(Sample sample, int limit) {
        boolean steady = sample.isSaturated() && sample.running <= limit;
        boolean usable = steady && wasSteady && sample.nanos < PAUSE * usualNanos;
        usualNanos += (Math.min(sample.nanos, PAUSE * usualNanos) - usualNanos) / SMOOTHING;
        wasSteady = steady;
        // By the nominal interval, so that a pause is not taken for a stall.
        silentNanos = sample.waiting > 0 && sample.finished() == 0 ? silentNanos + intervalNanos : 0;
        // A moment of saturation, as random arrivals bring below any limit, is no overload.
        calmNanos = usable && wasUsable ? 0 : calmNanos + sample.nanos;
        wasUsable = usable;
        return usable;
    }

    /** Discounts the next sample, which begins under another limit. */
    void limitMoved() {
        wasSteady = false;
    }

    /** How long tasks have waited with none finishing. */
    long silentNanos() {
        return silentNanos;
    }

    /** How long ago two samples in a row last measured capacity. */
    long calmNanos() {
        return calmNanos;
    }
}

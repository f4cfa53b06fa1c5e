package dev.elasticpool.internal.stats;

/** The buckets that durations are sorted into: the same number for each doubling. The last takes all that is longer. */
final class Histogram {
    /** From a quarter of a microsecond to an hour. A bucket's middle is within about 6% of all that it holds. */
    static final Histogram FINE = new Histogram(8, 3, 32);

    /** From 4 microseconds to two minutes, within about 12%. */
    static final Histogram COARSE = new Histogram(12, 2, 24);

    final int buckets;

    private final int unitBits;
    private final int stepBits;

    /** Durations count in units of 2^unitBits nanoseconds, and each doubling has 2^stepBits buckets. */
    private Histogram(int unitBits, int stepBits, int doublings) {
        this.unitBits = unitBits;
        this.stepBits = stepBits;
        buckets = doublings << stepBits;
    }

    int bucketOf(long nanos) {
        long units = nanos >>> unitBits;
        int shift = Math.max(0, Long.SIZE - 1 - stepBits - Long.numberOfLeadingZeros(units));
        return Math.min(buckets - 1, (shift << stepBits) + (int) (units >>> shift));
    }

    long middleOf(int bucket) {
        return (lowestIn(bucket) + lowestIn(bucket + 1)) / 2;
    }

    private long lowestIn(int bucket) {
        int shift = Math.max(0, (bucket >> stepBits) - 1);
        return (long) (bucket - (shift << stepBits)) << (shift + unitBits);
    }
}

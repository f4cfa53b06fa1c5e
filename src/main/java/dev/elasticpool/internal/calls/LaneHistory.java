package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;

/**
 * What has become of one lane's calls: in all, and in the last five to ten seconds. It takes 1.6 kB.
 *
 * <p>It is written under the scheduler's lock and read under none. A reader that meets the turn of a window may miss
 * that window's calls, once.
 */
final class LaneHistory {
    private static final long WINDOW_NANOS = SECONDS.toNanos(5);

    /** Durations count in units of 2^12 ns, about 4 microseconds. */
    private static final int UNIT_BITS = 12;

    /** Four buckets for each doubling put a bucket's middle within about 12% of all that it holds. */
    private static final int STEP_BITS = 2;

    /** Reaches a little over two minutes. The last bucket takes all that is longer. */
    private static final int BUCKETS = 24 << STEP_BITS;

    // A window holds three counts and two histograms, at these places.
    static final int SERVED = 0;
    static final int SHED = 1;
    static final int REFUSED = 2;
    static final int WAITS = 3;
    static final int RUNS = WAITS + BUCKETS;
    static final int SIZE = RUNS + BUCKETS;

    /** By {@link #SERVED}, {@link #SHED} and {@link #REFUSED}. */
    final long[] totals = new long[WAITS];

    private final long createdAt;
    private int[] current = new int[SIZE];
    private int[] previous = new int[SIZE];
    private long openedAt;

    LaneHistory(long now) {
        createdAt = now;
        openedAt = now;
    }

    void waited(long nanos, long now) {
        windowAt(now)[WAITS + bucketOf(nanos)]++;
    }

    void served(long runNanos, long now) {
        count(SERVED, now);
        current[RUNS + bucketOf(runNanos)]++;
    }

    void count(int outcome, long now) {
        windowAt(now)[outcome]++;
        totals[outcome]++;
    }

    private int[] windowAt(long now) {
        long age = now - openedAt;
        if (age >= WINDOW_NANOS) {
            int[] reused = previous;
            Arrays.fill(reused, 0);
            if (age >= 2 * WINDOW_NANOS) {
                Arrays.fill(current, 0);
            }
            previous = current;
            current = reused;
            openedAt = now - age % WINDOW_NANOS;
        }
        return current;
    }

    /** A window's figures, for each second of the recent past. */
    double[] recentRates(long now) {
        long age = now - openedAt;
        double[] rates = new double[SIZE];
        if (age < 2 * WINDOW_NANOS) {
            boolean both = age < WINDOW_NANOS;
            long span = Math.min(now - createdAt, both ? age + WINDOW_NANOS : age);
            double seconds = Math.max(1, (double) span / 1e9);
            int[] newer = current;
            int[] older = previous;
            Arrays.setAll(rates, i -> (newer[i] + (both ? older[i] : 0)) / seconds);
        }
        return rates;
    }

    /** Returns nanoseconds, or 0 if the histogram at {@code offset} is empty. */
    static long percentile(double[] rates, int offset, double percent) {
        double rank = Arrays.stream(rates, offset, offset + BUCKETS).sum() * percent / 100;
        for (int bucket = 0; bucket < BUCKETS && rank > 0; bucket++) {
            rank -= rates[offset + bucket];
            if (rank <= 0) {
                return (lowestIn(bucket) + lowestIn(bucket + 1)) / 2;
            }
        }
        return 0;
    }

    private static int bucketOf(long nanos) {
        long units = Math.max(0, nanos) >>> UNIT_BITS;
        int shift = Math.max(0, Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(units));
        return Math.min(BUCKETS - 1, (shift << STEP_BITS) + (int) (units >>> shift));
    }

    private static long lowestIn(int bucket) {
        int shift = Math.max(0, (bucket >> STEP_BITS) - 1);
        return (long) (bucket - (shift << STEP_BITS)) << (shift + UNIT_BITS);
    }
}

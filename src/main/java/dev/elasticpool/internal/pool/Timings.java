package dev.elasticpool.internal.pool;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.atomic.LongAdder;

/** Internal. A histogram of durations that forgets: its percentiles cover the last one to two minutes. Lock-free. */
public final class Timings {
    static final long WINDOW_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Durations count in units of 2^8 ns, about a quarter of a microsecond. */
    private static final int UNIT_BITS = 8;

    /** Eight buckets for each doubling put a bucket's middle within about 6% of all that it holds. */
    private static final int STEP_BITS = 3;

    private static final int STEPS = 1 << STEP_BITS;

    /** Reaches a little over an hour. The last bucket takes all that is longer. */
    private static final int BUCKETS = 32 * STEPS;

    private static final AtomicReferenceFieldUpdater<Timings, Window> WINDOW =
            AtomicReferenceFieldUpdater.newUpdater(Timings.class, Window.class, "window");

    private final LongAdder[] buckets = new LongAdder[BUCKETS];
    private final LongAdder totalNanos = new LongAdder();
    private volatile Window window;

    /** The buckets only count up. What is recent is found by subtracting an earlier copy of them. */
    private static final class Window {
        final long openedAt;
        final long[] atOpening;
        final long[] forgotten;

        Window(long openedAt, long[] atOpening, long[] forgotten) {
            this.openedAt = openedAt;
            this.atOpening = atOpening;
            this.forgotten = forgotten;
        }
    }

    Timings(long now) {
        Arrays.setAll(buckets, index -> new LongAdder());
        window = new Window(now, new long[BUCKETS], new long[BUCKETS]);
    }

    void record(long nanos, long now) {
        windowAt(now);
        long duration = Math.max(0, nanos);
        buckets[bucketOf(duration)].increment();
        totalNanos.add(duration);
    }

    public long totalNanos() {
        return totalNanos.sum();
    }

    /** The recent count of each bucket, for {@link #percentile}. */
    public long[] recent(long now) {
        long[] forgotten = windowAt(now).forgotten;
        long[] recent = copy();
        Arrays.setAll(recent, index -> recent[index] - forgotten[index]);
        return recent;
    }

    /** The count of each bucket since the start, for {@link #countUpTo}. */
    public long[] sinceStart() {
        return copy();
    }

    /** Adds up the buckets whose middle is no more than {@code nanos}. */
    public static long countUpTo(long[] counts, long nanos) {
        long count = 0;
        for (int bucket = 0; bucket < BUCKETS && (lowestIn(bucket) + lowestIn(bucket + 1)) / 2 <= nanos; bucket++) {
            count += counts[bucket];
        }
        return count;
    }

    /** Returns nanoseconds, or 0 for an empty histogram. */
    public static long percentile(long[] counts, double percent) {
        long total = Arrays.stream(counts).sum();
        long rank = Math.max(1, (long) Math.ceil(total * percent / 100));
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            rank -= counts[bucket];
            if (rank <= 0) {
                return (lowestIn(bucket) + lowestIn(bucket + 1)) / 2;
            }
        }
        return 0;
    }

    /** Moves the window on as a side effect of use, so that an idle pool needs no timer. */
    private Window windowAt(long now) {
        Window current = window;
        long age = now - current.openedAt;
        if (age < WINDOW_NANOS) {
            return current;
        }
        long[] counts = copy();
        WINDOW.compareAndSet(
                this,
                current,
                new Window(now - age % WINDOW_NANOS, counts, age < 2 * WINDOW_NANOS ? current.atOpening : counts));
        return window;
    }

    private long[] copy() {
        return Arrays.stream(buckets).mapToLong(LongAdder::sum).toArray();
    }

    private static int bucketOf(long nanos) {
        long units = nanos >>> UNIT_BITS;
        int shift = Math.max(0, Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(units));
        return Math.min(BUCKETS - 1, shift * STEPS + (int) (units >>> shift));
    }

    private static long lowestIn(int bucket) {
        int shift = Math.max(0, bucket / STEPS - 1);
        return (long) (bucket - shift * STEPS) << (shift + UNIT_BITS);
    }
}

package dev.elasticpool.internal.admission;

/** Internal. The quickest that a method lately ran.  */
public final class LeastRun {
    /** It rises by this fraction of the gap with each slower call. */
    private static final int RISE_DIVISOR = 16;

    private long leastNanos;
    private long triedAt;

    /** Notes that a call has started, and so will bring news. */
    void tried(long now) {
        triedAt = now;
    }

    void ran(long runNanos, long now) {
        leastNanos = next(leastNanos, runNanos);
        triedAt = now;
    }

    /** The least run time after one more call: it falls at once, and rises slowly. */
    public static long next(long leastNanos, long runNanos) {
        return runNanos < leastNanos ? runNanos : leastNanos + (runNanos - leastNanos) / RISE_DIVISOR;
    }

    /** Zero after a whole timeout without a call: one whose calls are all shed could never show that it is quick again. */
    long nanos(long now, long timeoutNanos) {
        return now - triedAt > timeoutNanos ? 0 : leastNanos;
    }
}

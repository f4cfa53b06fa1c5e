package dev.elasticpool.internal.policy;

/** Internal. The quickest that a method lately ran. Racing updates only drop a sample. */
public final class LeastRun {
    private volatile long leastNanos;
    private volatile long triedAt;

    /** Notes that a call has started, and so will bring news. */
    public void tried(long now) {
        triedAt = now;
    }

    public void ran(long runNanos, long now) {
        leastNanos = LateRule.nextLeastRun(leastNanos, runNanos);
        triedAt = now;
    }

    /** Zero after a whole timeout without a call: one whose calls are all shed could never show that it is quick again. */
    public long nanos(long now, long timeoutNanos) {
        return now - triedAt > timeoutNanos ? 0 : leastNanos;
    }
}

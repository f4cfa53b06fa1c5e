package dev.elasticpool.internal.limit;

/** Internal. What a pool did in one interval, and how it stood at the end. */
public final class Sample {
    /** The interval's real length. */
    public long nanos;

    /** The lowest and highest limit that the pool's settings allow. */
    public int floor;

    public int ceiling;
    public int running;
    public int waiting;

    /** Tasks that finished, shed ones left out, and the sum of their run times. */
    public long served;

    public long runNanos;
    public long shed;
    public long refused;

    /** Whether the pool had nothing at all to do. */
    public boolean isIdle() {
        return running == 0 && waiting == 0 && finished() == 0;
    }

    long finished() {
        return served + shed;
    }

    /** Whether there was more work than the threads allowed could take. */
    boolean isSaturated() {
        return waiting > 0 || shed > 0 || refused > 0;
    }

    int clamp(long limit) {
        return (int) Math.min(ceiling, Math.max(floor, limit));
    }
}

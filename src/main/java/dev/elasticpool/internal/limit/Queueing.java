package dev.elasticpool.internal.limit;

/** Internal. The last time that a method's handlers were seen in a line that put a timeout at risk. Immutable. */
public final class Queueing {
    /** As in a {@link Look}. */
    public final int place;

    /** How many of the method's calls waited there, and how many of them did not. */
    public final int waiting;

    public final int proceeding;

    /** The most that were ever seen to wait there. */
    public final int mostWaiting;

    /** Whether they only stood behind the calls of other methods. */
    final boolean behindOthers;

    private final long seenAt;

    Queueing(int place, int waiting, int proceeding, int mostWaiting, boolean behindOthers, long seenAt) {
        this.place = place;
        this.waiting = waiting;
        this.proceeding = proceeding;
        this.mostWaiting = mostWaiting;
        this.behindOthers = behindOthers;
        this.seenAt = seenAt;
    }

    public boolean isRecent(long now) {
        return now - seenAt < MethodLimits.MEMORY_NANOS;
    }
}

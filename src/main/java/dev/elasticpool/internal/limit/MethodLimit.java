package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.SECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Internal. How many of one method's calls an adaptive pool lets be in flight, and what it knows of them. The scheduler
 * only counts here. {@link MethodLimits} decides, under the same lock.
 */
public final class MethodLimit {
    /** The value of {@link #limit} that means none. */
    public static final int OPEN = Integer.MAX_VALUE;

    /** For a caller that sends no timeout and is given none, as for a one-way call. */
    private static final long USUAL_TIMEOUT_NANOS = SECONDS.toNanos(1);

    /** The usual timeout moves by this factor towards each call's, and so settles on their median. */
    private static final double TIMEOUT_STEP = 1.1;

    final String name;
    final Pace pace = new Pace();
    Trend trend = new Trend();
    final SeenLimit seen = new SeenLimit();
    final InferredLimit inferred = new InferredLimit();
    final HangLimit hang = new HangLimit();

    int inFlight;

    double timeoutNanos;

    /** Beyond this a call is surely of no use: the longest timeout of late, or infinity if any call had to run. */
    double longestTimeoutNanos;

    private long longestSentAt;

    /** When a call last had to wait or was turned away. */
    long heldBackAt;

    /** Whether its calls were lately slowed enough for another method to be limited, and when. */
    boolean suffered;

    long sufferedAt;

    /** Whether it is among those that {@link MethodLimits} watches, and the next of them. */
    boolean watched;

    @Nullable
    MethodLimit nextWatched;

    /** The lowest limit that the pool allows. Zero if it only watches. */
    int floor;

    private volatile @Nullable Queueing queueing;
    private volatile int limit = OPEN;
    private volatile Reason reason = Reason.OPEN;

    public MethodLimit(String name, long now) {
        this.name = name;
        pace.movedAt = now;
        hang.answeredAt = now;
    }

    /** The most calls that may be in flight, or {@link #OPEN}. Any thread may ask. */
    public int limit() {
        return limit;
    }

    public Reason reason() {
        return reason;
    }

    /** Null if its handlers were never seen to queue. Any thread may ask. */
    public @Nullable Queueing queueing() {
        return queueing;
    }

    /** Notes that one of its calls has to wait, or is turned away. */
    public void heldBack(long now) {
        heldBackAt = now;
    }

    /** Whether it is limited for a line at this place. Only whoever looks may ask. */
    public boolean isForLineAt(int place) {
        return seen.isFor(place);
    }

    void queued(int place, int waiting, boolean behindOthers, long now) {
        Queueing last = queueing;
        int most = last == null || last.place != place ? waiting : Math.max(waiting, last.mostWaiting);
        queueing = new Queueing(place, waiting, seen.proceeding(this, waiting), most, behindOthers, now);
    }

    /** Whether a line that other methods made accounts for its slow calls. */
    boolean isBehindOthers(long now) {
        Queueing last = queueing;
        return last != null && last.behindOthers && last.isRecent(now);
    }

    void started(long callersTimeoutNanos, boolean sheddable, long now) {
        double timeout = (double) (callersTimeoutNanos == 0 ? USUAL_TIMEOUT_NANOS : callersTimeoutNanos);
        timeoutNanos = timeoutNanos == 0
                ? timeout
                : Math.max(timeoutNanos / TIMEOUT_STEP, Math.min(timeoutNanos * TIMEOUT_STEP, timeout));
        double longest = sheddable ? timeout : Double.POSITIVE_INFINITY;
        if (longest >= longestTimeoutNanos || now - longestSentAt > MethodLimits.MEMORY_NANOS) {
            longestTimeoutNanos = longest;
            longestSentAt = now;
        }
    }

    boolean isAtRest() {
        return inFlight == 0 && limit == OPEN;
    }

    /** Puts the tightest of the rules' limits in force. */
    void publish() {
        if (floor == 0) {
            seen.limit = OPEN;
            inferred.limit = OPEN;
            hang.limit = OPEN;
        }
        int least = Math.min(hang.limit, Math.min(seen.limit, inferred.limit));
        limit = Math.max(floor, least);
        reason = least == OPEN
                ? Reason.OPEN
                : least == seen.limit ? seen.reason : least == hang.limit ? hang.reason : inferred.reason;
    }
}

package dev.elasticpool.internal.limit;

/** The handlers that wait at one {@link SharedPlace}, from look to look. It tells a queue from a wait for an event. */
final class Line {
    /*
     * Handlers also park together for an event, and then holding others back frees nothing. Long polls all wait as long as
     * the first in line, and a batch leaves with it. So the first one's wait is not counted, unless the same few calls held
     * the place all that time.
     */

    // Since it was last empty.
    private long formedAt;
    private int waiters;
    private double departures;
    private int holdersBefore;
    private boolean moves;
    private boolean blocked = true;
    private long firstWaitNanos;
    private long heldAt;

    /** Whether handlers have been waiting for too long while nobody held the place. */
    private boolean unheld;

    Line(long now) {
        formedAt = now;
        heldAt = now;
    }

    /** If so, no method may be limited for it. */
    boolean isUnheld() {
        return unheld;
    }

    /** How much of this wait counts as queueing. */
    long delayNanos(long longestNanos) {
        return longestNanos - firstWaitNanos;
    }

    /** Whether, at the pace that it has moved, a newcomer would get through it within this time. */
    boolean mayPass(double timeoutNanos, long now) {
        return waiters * (double) (now - formedAt) < departures * timeoutNanos;
    }

    void follow(Look.Waiters all, int holders, double unheldNanos, long now) {
        heldAt = holders > 0 || all.stayed == 0 ? now : heldAt;
        unheld = (double) (now - heldAt) > unheldNanos;
        moves = all.stayed > 0 && (moves || all.stayed < waiters);
        blocked = all.stayed == 0 || (blocked && holders > 1 && (holders == holdersBefore || waiters == 0));
        holdersBefore = holders;
        departures += Math.max(0, waiters - all.stayed);
        if (all.stayed == 0) {
            formedAt = now;
            departures = 0;
            firstWaitNanos = 0;
        } else if (unheld || !(moves || blocked)) {
            firstWaitNanos = Math.max(firstWaitNanos, all.longestNanos);
        }
        waiters = all.count;
    }
}

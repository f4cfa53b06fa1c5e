package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;

/** What all the lanes held, and lately used, a moment ago. The {@link Reserve} decides by it. */
final class LaneSurvey {
    /** A lane is quick beside another if it holds a thread for a quarter of the time, or less. */
    private static final int QUICKER_BITS = 2;

    /** Looking at all lanes is costly, so a look serves for this long. */
    private static final long FRESH_NANOS = MILLISECONDS.toNanos(20);

    private final Lanes lanes;

    /** By the bit length of a hold time: the threads that lanes up to that lately used, and hold now. */
    private final double[] usedUpTo = new double[Long.SIZE];

    private final int[] heldUpTo = new int[Long.SIZE];
    private boolean severalMethodsStuck;
    private int heldByStuck;
    private double usedByMoving;
    private long oldestStart;
    private long takenAt;

    LaneSurvey(Lanes lanes, long now) {
        this.lanes = lanes;
        takenAt = now - FRESH_NANOS;
    }

    static boolean isQuickBeside(long holdNanos, long otherHoldNanos) {
        return holdNanos << QUICKER_BITS <= otherHoldNanos;
    }

    void refreshIfDue(long now) {
        if (now - takenAt < FRESH_NANOS) {
            return;
        }
        takenAt = now;
        oldestStart = now;
        severalMethodsStuck = false;
        Share stuckMethod = null;
        heldByStuck = 0;
        usedByMoving = 0;
        Arrays.fill(usedUpTo, 0);
        Arrays.fill(heldUpTo, 0);
        for (Lane lane : lanes.all) {
            int bits = bitLength(lane.holdNanos(now));
            usedUpTo[bits] += lane.threadsUsed(now);
            heldUpTo[bits] += lane.running;
            if (lane.isStuck(now)) {
                severalMethodsStuck |= stuckMethod != null && stuckMethod != lane.method;
                stuckMethod = lane.method;
                heldByStuck += lane.running;
            } else if (!lane.method.isStuck(now)) {
                usedByMoving += lane.threadsUsed(now);
            }
            Call oldest = lane.runningCalls.first;
            if (oldest != null && oldest.startedAt - oldestStart < 0) {
                oldestStart = oldest.startedAt;
            }
        }
        for (int bits = 1; bits < Long.SIZE; bits++) {
            usedUpTo[bits] += usedUpTo[bits - 1];
            heldUpTo[bits] += heldUpTo[bits - 1];
        }
    }

    /** For an idle lane. Whatever holds up the pool's oldest running call has not held up such a one. */
    boolean hasFinishedSinceOldestCallBegan(Lane lane) {
        return lane.hasFinishedACall() && lane.movedAt - oldestStart > 0;
    }

    boolean isQuickBesideOldestCall(long holdNanos, long now) {
        return holdNanos << QUICKER_BITS < now - oldestStart;
    }

    /** Whether several stuck methods hold most of the pool, and the lanes that still move need all the rest. */
    boolean isBesieged(int threads) {
        return severalMethodsStuck && heldByStuck > threads / 2 && threads - heldByStuck <= need(usedByMoving);
    }

    /** The threads that lanes which are quick beside this hold time need, beyond those they have. It can be negative. */
    int neededByQuickerThan(long holdNanos) {
        int quicker = bitLength(holdNanos) - QUICKER_BITS - 1;
        return quicker < 0 ? 0 : need(usedUpTo[quicker]) - heldUpTo[quicker];
    }

    /** A mean use, and two standard deviations of it for random arrivals. */
    private static int need(double threadsUsed) {
        return (int) Math.round(threadsUsed + 2 * Math.sqrt(threadsUsed));
    }

    private static int bitLength(long nanos) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos));
    }
}

package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;

/**
 * Says how many free threads a lane must leave to others. Order alone does nothing when no thread frees, so some are
 * kept back beforehand.
 *
 * <p>With 50 threads, a method that hangs gets 47. A quick method beside it uses two of the other three, and the last is
 * there for a lane that has nothing running. If the quick method lately needed ten, about sixteen are kept for it.
 */
final class Reserve {
    /** One thread in this many is kept. An overloaded pool loses that many, or at most two if it is small. */
    private static final int ONE_IN = 16;

    /** From this size, two threads can be kept from a stuck lane: one for its method's other callers to try. */
    private static final int ROOMY = 8;

    /** A caller or method with this many busy lanes could use up the reserve, at one thread for each lane. */
    private static final int CROWD = 4;

    /** A lane is quick beside another if it holds a thread for a quarter of the time, or less. */
    private static final int QUICKER_BITS = 2;

    /** Looking at all lanes is the costly part, so a look serves for this long. */
    private static final long SURVEY_NANOS = MILLISECONDS.toNanos(20);

    private final Lanes lanes;

    /** By the bit length of a hold time: the threads that lanes up to that lately used, and hold now. */
    private final double[] usedUpTo = new double[Long.SIZE];

    private final int[] heldUpTo = new int[Long.SIZE];
    private boolean severalMethodsStuck;
    private int heldByStuck;
    private double usedByMoving;
    private long oldestStart;
    private long surveyedAt;

    Reserve(Lanes lanes, long now) {
        this.lanes = lanes;
        surveyedAt = now - SURVEY_NANOS;
    }

    /** Whether a lane may take one of the {@code free} threads. */
    boolean allows(Lane lane, int free, int threads, long now) {
        // Half the pool is the most that is ever kept, so a calm pool decides at once.
        return free > threads / 2 || (free > 0 && (!lanes.shared || free > keptFrom(lane, threads, now)));
    }

    /**
     * Whether a lane must leave the free threads to gather for {@code due}, which is ahead of it and is being kept from
     * them. Else lanes with nothing running would take each one as it frees, whatever their priority or caller.
     */
    boolean givesWay(Lane lane, Lane due, int threads, long now) {
        boolean hasItsPart = lane.caller.level == due.caller.level
                ? lane.caller != due.caller && lane.caller.busyLanes >= Math.min(CROWD, threads / 2)
                : lane.caller.level.running > 0;
        return hasItsPart
                && due.running > 0
                && !due.isStuck(now)
                && lane.holdNanos(now) << QUICKER_BITS > due.holdNanos(now);
    }

    private int keptFrom(Lane lane, int threads, long now) {
        survey(now);
        int few = Math.max(1, threads / ONE_IN);
        int keptFromStuck = threads < ROOMY ? few : Math.max(2, few);
        boolean callerCrowds = lanes.manyCallers && crowds(lane.caller, threads);
        if (lane.running == 0) {
            // Else the many callers of a stuck method, or the many methods of a stuck caller, would take one each. A
            // crowd can fill the pool before it is seen to be stuck.
            boolean provedWell = lane.meanRunNanos > 0 && lane.movedAt - oldestStart > 0;
            if (!provedWell && movingLanesNeedTheRest(threads)) {
                return threads;
            }
            if (crowds(lane.method, threads) || (!provedWell && (callerCrowds || lane.method.isStuck(now)))) {
                return keptFromStuck / 2;
            }
            return !provedWell && lanes.manyCallers && lane.caller.isStuck(now) ? few / 2 : 0;
        }
        long hold = lane.holdNanos(now);
        boolean stuck = lane.isStuck(now);
        if (!stuck && lane.meanRunNanos > 0 && hold << QUICKER_BITS < now - oldestStart) {
            return Math.max(movingLanesNeedTheRest(threads) ? 0 : 1, Math.min(few, neededByQuickerThan(hold)));
        }
        // More threads would do a stuck lane no good, so it leaves both.
        return stuck
                ? Math.max(keptFromStuck, few + neededByQuickerThan(hold))
                : Math.max(callerCrowds ? keptFromStuck : few, neededByQuickerThan(hold));
    }

    /** An untried lane may hang too. Once several methods have, no thread that the moving lanes need goes to one. */
    private boolean movingLanesNeedTheRest(int threads) {
        return severalMethodsStuck && heldByStuck > threads / 2 && threads - heldByStuck <= need(usedByMoving);
    }

    private static boolean crowds(Share share, int threads) {
        return share.busyLanes >= CROWD && share.running > threads / 2;
    }

    private int neededByQuickerThan(long holdNanos) {
        int quicker = bitLength(holdNanos) - QUICKER_BITS - 1;
        return quicker < 0 ? 0 : need(usedUpTo[quicker]) - heldUpTo[quicker];
    }

    /** A mean use, and two standard deviations of it for random arrivals. */
    private static int need(double threadsUsed) {
        return (int) Math.round(threadsUsed + 2 * Math.sqrt(threadsUsed));
    }

    private void survey(long now) {
        if (now - surveyedAt < SURVEY_NANOS) {
            return;
        }
        surveyedAt = now;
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

    private static int bitLength(long nanos) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos));
    }
}

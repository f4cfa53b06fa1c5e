package dev.elasticpool.internal.admission;

/**
 * Says how many free threads a lane must leave to others. Order alone does nothing when no thread frees, so some are
 * kept back beforehand.
 *
 * <p>With 50 threads, a method that hangs gets 47. A quick method beside it uses two of the other three, and the last is
 * there for a lane that has nothing running. If the quick method lately needed ten, about sixteen are kept for it.
 */
final class Reserve {
    /*
     * The likelier a lane is to keep a thread for long, the more it must leave free. So the last threads of a pool go
     * to the lanes that will soonest give them back. The unit is "a few": a sixteenth of the pool, and at least one.
     *
     * A running lane is judged by its own calls. It leaves:
     *
     *   stuck                          a few, and also what quicker lanes need: more threads would do it no good
     *   ordinary                       a few, or what quicker lanes need if that is more
     *   quick beside the oldest call   what still quicker lanes need, from one thread to a few
     *
     * An idle lane is whom the reserve is for, and may take the last thread. But a hang that spans many lanes would use
     * the reserve up, at one thread for each. So an idle lane is judged by its method and its caller, and leaves half
     * the reserve if either is stuck or crowds the pool. Crowding counts since a crowd can fill the pool before it is
     * seen to be stuck. A lane that has finished a call since the oldest running one began is proven to work, and
     * answers only for a method that crowds.
     *
     * Methods that hang one after another have neither in common, and each looks new. Once they besiege the pool, an
     * idle lane that is not proven gets no thread, and the one that was kept for it goes to the quick lanes.
     */

    /** One thread in this many is kept. An overloaded pool loses that many, or at most two if it is small. */
    private static final int ONE_IN = 16;

    /** From this size, two threads can be kept from a stuck lane: one for its method's other callers to try. */
    private static final int ROOMY_THREADS = 8;

    /** A caller or method with this many busy lanes could use up the reserve, at one thread for each lane. */
    private static final int CROWD_LANES = 4;

    private final Lanes lanes;
    private final LaneSurvey survey;

    Reserve(Lanes lanes, long now) {
        this.lanes = lanes;
        survey = new LaneSurvey(lanes, now);
    }

    /** Whether a lane may take one of the {@code free} threads. */
    boolean allows(Lane lane, int free, int threads, long now) {
        // Half the pool is the most that is ever kept, so a calm pool decides at once.
        return free > threads / 2 || free > keptFrom(lane, threads, now);
    }

    /**
     * Whether a lane must leave the free threads to gather for {@code due}, which is ahead of it and is being kept from
     * them. Else lanes with nothing running would take each one as it frees, whatever their priority or caller.
     */
    boolean givesWay(Lane lane, Lane due, int threads, long now) {
        boolean hasItsPart = lane.caller.level == due.caller.level
                ? lane.caller != due.caller && lane.caller.busyLanes >= Math.min(CROWD_LANES, threads / 2)
                : lane.caller.level.running > 0;
        return hasItsPart
                && due.running > 0
                && !due.isStuck(now)
                && !LaneSurvey.isQuickBeside(lane.holdNanos(now), due.holdNanos(now));
    }

    int keptFrom(Lane lane, int threads, long now) {
        if (!lanes.sawSecondCallerOrMethod) {
            return 0;
        }
        survey.refreshIfDue(now);
        return Math.min(
                threads / 2,
                lane.running == 0 ? keptFromIdle(lane, threads, now) : keptFromRunning(lane, threads, now));
    }

    private int keptFromRunning(Lane lane, int threads, long now) {
        long hold = lane.holdNanos(now);
        int forQuicker = survey.neededByQuickerThan(hold);
        if (lane.isStuck(now)) {
            return Math.max(keptFromStuck(threads), few(threads) + forQuicker);
        }
        if (lane.hasFinishedACall() && survey.isQuickBesideOldestCall(hold, now)) {
            int forIdle = survey.isBesieged(threads) ? 0 : 1;
            return Math.max(forIdle, Math.min(few(threads), forQuicker));
        }
        return Math.max(callerCrowds(lane, threads) ? keptFromStuck(threads) : few(threads), forQuicker);
    }

    private int keptFromIdle(Lane lane, int threads, long now) {
        boolean methodCrowds = crowds(lane.method, threads);
        if (survey.hasFinishedSinceOldestCallBegan(lane)) {
            return methodCrowds ? keptFromStuck(threads) / 2 : 0;
        }
        if (survey.isBesieged(threads)) {
            return threads;
        }
        if (methodCrowds || callerCrowds(lane, threads) || lane.method.isStuck(now)) {
            return keptFromStuck(threads) / 2;
        }
        return lanes.sawSecondCaller && lane.caller.isStuck(now) ? few(threads) / 2 : 0;
    }

    private static int few(int threads) {
        return Math.max(1, threads / ONE_IN);
    }

    private static int keptFromStuck(int threads) {
        return threads < ROOMY_THREADS ? few(threads) : Math.max(2, few(threads));
    }

    /** A pool's only caller crowds nobody. */
    private boolean callerCrowds(Lane lane, int threads) {
        return lanes.sawSecondCaller && crowds(lane.caller, threads);
    }

    private static boolean crowds(Share share, int threads) {
        return share.busyLanes >= CROWD_LANES && share.running > threads / 2;
    }
}

package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** Says how many free threads a lane must leave to others. Order alone does nothing when no thread frees. */
final class Reserve {
    /*
     * A lane owns the threads that it lately needed, and borrows the rest. A thread is lent only to a lane that will
     * give it back about as soon as its owner would. So a slow lane leaves what quicker ones need, and a silent one,
     * whose calls have stopped ending, leaves what any other owns. The pool is jammed while silent lanes hold half
     * of it. Then no lane may borrow, and a lane owns nothing until two of its calls have ended since the jam began.
     *
     * A few more threads are kept for lanes with nothing running, so that the pool learns how long a newcomer's calls
     * take. A quick lane beside slow ones may use those too.
     *
     * Healthy load may use nine tenths of the pool. So more than a tenth is kept only from a lane that hangs, or for a
     * few seconds after more than nine tenths were wanted.
     *
     * With 50 threads, a method that hangs beside six quick ones gets about 35. If five of those hang too, each takes the
     * two that it owns, and the sixth keeps its own.
     *
     * The sums over all lanes are kept up to date one lane at a time: on each of its own calls, and in a slow round.
     */

    /** All but one thread in this many are for any healthy load. */
    private static final int UNHEALTHY_PART = 10;

    private static final long PRESSED_NANOS = SECONDS.toNanos(5);

    /** One thread in this many is kept for newcomers, and at least one. */
    private static final int SPARE_PART = 16;

    /** What lanes own but do not use is kept up to this part of the pool, since a silent lane may be healthy. */
    private static final int OWNED_PART = 4;

    /** From this size, two threads can be kept from a silent lane: one for its method's other callers to try. */
    private static final int ROOMY_THREADS = 8;

    /** A caller or method with this many busy lanes could use up the spare threads, at one for each lane. */
    private static final int CROWD_LANES = 4;

    /** Speeds are doublings of the time for which a call holds its thread, from about a millisecond to half a minute. */
    private static final int SPEEDS = 16;

    /** A lane is quick beside another if it is this many doublings faster. */
    private static final int QUICKER = 3;

    /** What the sums hold of one lane. */
    static final class Account {
        private int speed;
        private double used;
        private int running;
        private int silent;
        private int unused;
        private int jamOfUnused;
        private int jamOfLastCall = -1;
        private int jamOfCallBefore = -1;
    }

    private final Lanes lanes;
    private final double[] usedBySpeed = new double[SPEEDS];
    private final int[] runningBySpeed = new int[SPEEDS];

    /** The threads that silent lanes hold, and those that lanes own and do not use. */
    private int silent;

    private int unused;

    /** The lanes that own threads which they do not use. */
    private int owners;

    private boolean jammed;

    /** How many jams have begun, which is also the number of the latest. */
    private int jams;

    /** When more threads were last wanted than healthy load may count on. */
    private long pressedAt;

    Reserve(Lanes lanes, long now) {
        this.lanes = lanes;
        pressedAt = now - PRESSED_NANOS;
    }

    /** Notes how many calls run, wait or have just come. */
    void demand(long calls, int threads, long now) {
        pressedAt = calls > threads - lastTenth(threads) ? now : pressedAt;
    }

    private static int lastTenth(int threads) {
        return (threads - 1) / UNHEALTHY_PART + 1;
    }

    /** Whether a lane may take one of the {@code free} threads. */
    boolean allows(Lane lane, int free, int threads, long now) {
        return free > threads / 2 || free > keptFrom(lane, threads, now);
    }

    /** At most half the pool. */
    int keptFrom(Lane lane, int threads, long now) {
        if (!lanes.sawSecondCallerOrMethod) {
            return 0;
        }
        update(lane, now);
        survey(1, threads, now);
        int kept = neededByOthers(lane, threads, now);
        return now - pressedAt < PRESSED_NANOS || lane.hangs(now) ? kept : Math.min(kept, lastTenth(threads));
    }

    private int neededByOthers(Lane lane, int threads, long now) {
        int own = unusedBy(lane.account);
        boolean isSilent = lane.isSilent(now);
        boolean suspect = isSilent || lane.method.isSilent(now);
        if (jammed && own > 0 && !suspect) {
            // Lanes may own more than is left. Each gets one thread before any gets a second.
            return lane.running == 0 ? 0 : Math.min(threads / OWNED_PART, owners - 1);
        }
        int ownedByOthers = jammed || isSilent ? Math.min(threads / OWNED_PART, unused - own) : 0;
        int spare = Math.max(1, threads / SPARE_PART);
        boolean callerCrowds = lanes.sawSecondCaller && crowds(lane.caller, threads);
        if (suspect || callerCrowds || (lane.running == 0 && crowds(lane.method, threads))) {
            spare = threads < ROOMY_THREADS ? spare : Math.max(2, spare);
            spare = lane.running == 0 ? spare / 2 : spare;
        } else if (lane.running == 0) {
            spare = 0;
        } else if (!jammed && heldBySlowerThan(lane.account.speed) > threads / 2) {
            spare = 1; // What slower lanes leave for this one is among the spare threads.
        }
        int forQuicker = lane.running == 0 ? 0 : neededByQuickerThan(lane.account.speed);
        return Math.min(threads / 2, Math.max(ownedByOthers + spare, forQuicker));
    }

    private static boolean crowds(Share share, int threads) {
        return share.busyLanes >= CROWD_LANES && share.running > threads / 2;
    }

    /**
     * Whether a lane must leave the free threads to gather for {@code due}, which is ahead of it and is being kept from
     * them. Else lanes with nothing running would take each one as it frees, whatever their priority or caller.
     */
    boolean givesWay(Lane lane, Lane due, int threads, long now) {
        boolean hasItsPart = lane.caller.level == due.caller.level
                ? lane.caller != due.caller && lane.caller.busyLanes >= Math.min(CROWD_LANES, threads / 2)
                : lane.caller.level.running > 0;
        return hasItsPart && due.running > 0 && !due.isSilent(now) && speedOf(lane, now) + QUICKER > speedOf(due, now);
    }

    private int heldBySlowerThan(int speed) {
        int running = 0;
        for (int slower = speed + QUICKER; slower < SPEEDS; slower++) {
            running += runningBySpeed[slower];
        }
        return running;
    }

    private int neededByQuickerThan(int speed) {
        double used = 0;
        int running = 0;
        for (int quicker = speed - QUICKER; quicker >= 0; quicker--) {
            used += usedBySpeed[quicker];
            running += runningBySpeed[quicker];
        }
        return (int) Math.round(need(used)) - running;
    }

    /** A mean use of threads, and two standard deviations of it for random arrivals. */
    private static double need(double used) {
        return used + 2 * Math.sqrt(Math.max(0, used));
    }

    private static int speedOf(Lane lane, long now) {
        return Math.min(
                SPEEDS - 1,
                Long.SIZE - Long.numberOfLeadingZeros(NANOSECONDS.toMillis(Math.max(0, lane.holdNanos(now)))));
    }

    // Keeping the sums

    /** Brings the next few lanes up to date, since a lane falls silent without any call of its own to say so. */
    void survey(int most, int threads, long now) {
        for (int left = Math.min(most, lanes.all.size()); left > 0; left--) {
            update(lanes.next(), now);
        }
        if (jammed != silent > threads / 2) {
            jammed = !jammed;
            jams += jammed ? 1 : 0;
            unused = jammed ? 0 : unused;
            owners = jammed ? 0 : owners;
        }
    }

    void callEnded(Lane lane) {
        lane.account.jamOfCallBefore = lane.account.jamOfLastCall;
        lane.account.jamOfLastCall = jams;
    }

    void update(Lane lane, long now) {
        Account account = lane.account;
        forget(lane);
        account.speed = speedOf(lane, now);
        account.used = lane.threadsUsed(now);
        account.running = lane.running;
        account.silent = lane.isSilent(now) ? lane.running : 0;
        int owned = account.jamOfCallBefore == jams ? (int) Math.ceil(need(account.used)) : 0;
        account.unused = account.silent > 0 ? 0 : Math.max(0, owned - lane.running);
        account.jamOfUnused = jams;
        add(account, 1);
    }

    void forget(Lane lane) {
        add(lane.account, -1);
    }

    private void add(Account account, int sign) {
        usedBySpeed[account.speed] += sign * account.used;
        runningBySpeed[account.speed] += sign * account.running;
        silent += sign * account.silent;
        unused += sign * unusedBy(account);
        owners += sign * Integer.signum(unusedBy(account));
    }

    private int unusedBy(Account account) {
        return account.jamOfUnused == jams ? account.unused : 0;
    }
}

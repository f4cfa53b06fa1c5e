package dev.elasticpool.internal.admission;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** {@code fair-share=true}: shares the threads among priorities, then callers, then methods. */
final class FairShares implements Policy {
    /*
     * A waiting lane is in two heaps, and no step looks at more than a few lanes.
     *
     * Its turn. While no cap or limit holds it back, it is in its caller's turns, and the caller is in its level's. The
     * first of the first is due. Otherwise it is among the lanes that the cap holds. Each change under a cap looks at
     * the first of those again, so a place that frees finds its lane, and that lane's start finds the next.
     *
     * The reserve. When the due lane must leave the free threads to others, another may not have to. So all waiting
     * lanes are also ordered by how many threads they had to leave when they were last looked at. That figure is
     * checked before it is used, and the scheduler's tick refreshes it.
     */

    /** How many lanes with a figure that is out of date one search corrects. */
    private static final int MOST_CORRECTED = 16;

    private final Lanes lanes;
    private final BooleanSupplier hasLimits;
    private final Reserve reserve;
    private final Eviction eviction;

    /** The waiting lanes, by how many threads each must leave free. */
    private final Heap<Lane> byKept;

    /** As of the last decision. */
    private int threads;

    /** How many critical calls in a row have started while normal ones waited. */
    private int criticalTurns;

    /** The lane that was last due, if the reserve kept it from starting. */
    private @Nullable Lane heldBack;

    FairShares(Lanes lanes, WaitingRoom room, BooleanSupplier hasLimits) {
        this.lanes = lanes;
        this.hasLimits = hasLimits;
        byKept = lanes.waiting;
        reserve = lanes.reserve;
        eviction = new Eviction(lanes, room);
    }

    // Keeping the heaps in order

    @Override
    public void changed(Lane lane, long now) {
        reserve.update(lane, now);
        file(lane, now);
        lookUnder(lane.method.cap, now);
        lookUnder(lane.method.serviceCap, now);
    }

    private void lookUnder(Cap cap, long now) {
        for (int level = 0; level < lanes.levels.length; level++) {
            Lane first = cap.held.get(level).first();
            if (first != null && capHolding(first) != cap) {
                file(first, now);
            }
        }
    }

    private void file(Lane lane, long now) {
        if (lane.waiting == 0) {
            forget(lane);
            return;
        }
        Cap cap = capHolding(lane);
        long sequence = lane.oldestWaiting().sequence;
        if (cap == null) {
            lane.caller.turns.put(lane.turn, lane.running, lane.threadTime, sequence);
        } else {
            cap.held.get(lane.caller.level.index).put(lane.turn, lane.inFlight, lane.movedAt, sequence);
        }
        file(lane.caller);
        fileByKept(lane, cap == null ? reserve.keptFrom(lane, threads, now) : Integer.MAX_VALUE);
    }

    private static void file(CallerShare caller) {
        if (caller.turns.size() == 0) {
            caller.turn.remove();
        } else {
            caller.level.turns.put(caller.turn, caller.running, caller.threadTime, caller.sequence);
        }
    }

    private void fileByKept(Lane lane, int kept) {
        long turn = ((long) lane.caller.level.index << Integer.SIZE) + lane.caller.running;
        byKept.put(lane.waits, kept, turn, lane.oldestWaiting().sequence);
    }

    @Override
    public void forget(Lane lane) {
        lane.turn.remove();
        lane.waits.remove();
        file(lane.caller);
    }

    private @Nullable Cap capHolding(Lane lane) {
        MethodShare method = lane.method;
        if (!method.cap.hasRoom() || !isWithinLimit(lane)) {
            return method.cap;
        }
        return method.serviceCap.hasRoom() ? null : method.serviceCap;
    }

    /** A caller with nothing in flight may pass the limit by one call, since those in flight may be waiting for it. */
    private boolean isWithinLimit(Lane lane) {
        int limit = lane.method.limit.limit();
        return lane.method.cap.inFlight < limit
                || (lane.inFlight == 0 && lane.method.lanesInFlight <= limit)
                || !hasLimits.getAsBoolean();
    }

    // Choosing

    @Override
    public boolean mayStart(Call call, int free, int threads, long now) {
        this.threads = threads;
        Lane lane = call.lane();
        return lane.waiting == 0 && capHolding(lane) == null && mayTake(lane, free, now);
    }

    private boolean mayTake(Lane lane, int free, long now) {
        Lane due = heldBack;
        return reserve.allows(lane, free, threads, now)
                && (due == null
                        || due.waiting == 0
                        || !goesBefore(due, lane)
                        || !reserve.givesWay(lane, due, threads, now));
    }

    @Override
    public @Nullable Lane next(int free, int threads, long now) {
        this.threads = threads;
        Lane due = due(now);
        heldBack = due == null || reserve.allows(due, free, threads, now) ? null : due;
        return heldBack == null ? due : leastKeptFrom(free, now);
    }

    private @Nullable Lane due(long now) {
        while (true) {
            Level best = null;
            for (Level level : lanes.levels) {
                if (level.turns.size() > 0 && (best == null || rank(level) < rank(best))) {
                    best = level;
                }
            }
            Lane lane = best == null ? null : best.turns.get(0).turns.get(0);
            if (lane == null || capHolding(lane) == null) {
                return lane;
            }
            file(lane, now);
        }
    }

    private @Nullable Lane leastKeptFrom(int free, long now) {
        for (int left = MOST_CORRECTED; left > 0 && byKept.get(0).waits.rank < free; left--) {
            Lane lane = byKept.get(0);
            if (capHolding(lane) != null) {
                file(lane, now);
            } else if (mayTake(lane, free, now)) {
                return lane;
            } else {
                fileByKept(lane, Math.max(free, reserve.keptFrom(lane, threads, now)));
            }
        }
        return null;
    }

    private boolean goesBefore(Lane lane, Lane other) {
        Level level = lane.caller.level;
        return level == other.caller.level ? lane.goesBefore(other) : rank(level) < rank(other.caller.level);
    }

    /** Lowest first: normal calls that are owed their part, then critical, normal and low ones. */
    private int rank(Level level) {
        if (level.priority != Priority.NORMAL) {
            return level.priority == Priority.CRITICAL ? 1 : 3;
        }
        // A pool too small to keep a thread for them gives them a turn.
        boolean owed = threads < Level.NORMAL_KEEPS_ONE_IN
                ? level.running == 0 && criticalTurns >= Level.NORMAL_KEEPS_ONE_IN - 1
                : (long) level.running * Level.NORMAL_KEEPS_ONE_IN < threads;
        return owed ? 0 : 2;
    }

    @Override
    public void started(Call call, long now) {
        if (call.priority != Priority.LOW) {
            boolean passesNormal = call.priority == Priority.CRITICAL && lanes.level(Priority.NORMAL).waiting > 0;
            criticalTurns = passesNormal ? Math.min(Level.NORMAL_KEEPS_ONE_IN, criticalTurns + 1) : 0;
        }
    }

    @Override
    public void released(Call call, long now) {
        reserve.callEnded(call.lane());
    }

    @Override
    public boolean mayWait(Call call, long now) {
        Lane lane = call.lane();
        return lane.waitRule.admits(
                call, lane.waitingCalls.first, lane.waiting, lane.inFlight, lane.method.runTimes.mean, now);
    }

    @Override
    public @Nullable Call victimFor(Call newcomer) {
        return eviction.victimFor(newcomer);
    }

    @Override
    public boolean keepsRoomFrom(Call newcomer) {
        return eviction.keepsRoomFrom(newcomer);
    }
}

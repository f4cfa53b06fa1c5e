package dev.elasticpool.internal.calls;

import static dev.elasticpool.internal.calls.Level.NORMAL_KEEPS_ONE_IN;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.elasticpool.internal.policy.LateRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Internal. Shares a pool's threads among priorities, then callers, then methods. Not thread-safe. */
public final class Scheduler {
    /*
     * A call that may start does so at once, and takes a slot. Any other waits in its lane, and whenever a slot frees,
     * the lane whose turn it is gets it. What can hold a call back: no free slot, the Reserve, its method's or
     * service's cap, its method's limit in an adaptive pool, and earlier calls of its lane.
     *
     * What always holds, between calls to this class:
     *
     * 1. A call leaves NEW or WAITING once. Unless tryStart() started it, it is then in exactly one takeDecided().
     *    One that was RETURNED may be offered again, and has its place in the room whatever the bounds.
     * 2. No call starts while the running ones fill the threads, or past a cap. A slot is released once.
     * 3. No call is made to wait beyond the room's bounds. One that is not sheddable is neither shed nor evicted.
     * 4. After dispatch(), no waiting call could start. Time alone can change that, so the owner calls tick() while
     *    any call waits.
     */

    /** A future that never completes would hold its method's cap for good, so it counts for this long, or its timeout. */
    static final long LONGEST_PENDING_NANOS = MINUTES.toNanos(1);

    private final Lanes lanes;
    private final Reserve reserve;
    private final WaitingRoom room;
    private final MethodLimits limits;
    private final CallList pending = new CallList();
    private List<Call> decided = new ArrayList<>();
    private int threads;
    private int running;

    /** How many critical calls in a row have started while normal ones waited. */
    private int criticalTurns;

    /** The last time that was passed in, which dates the outcomes that come without one. */
    private long latest;

    /** The lane whose turn it was at the last dispatch, if the reserve kept it from starting. */
    private @Nullable Lane heldBack;

    /** What becomes of every call that is offered, or null while they are scheduled. */
    private Call.@Nullable State closedAs;

    public Scheduler(long now) {
        latest = now;
        lanes = new Lanes(now);
        reserve = new Reserve(lanes, now);
        room = new WaitingRoom(lanes);
        limits = new MethodLimits(now);
    }

    /** Calls beyond lowered bounds carry on. Raised ones are used from the next release or tick. */
    public void setBounds(int threads, int waitingCalls, long waitingBytes) {
        this.threads = threads;
        room.mostCalls = waitingCalls;
        room.mostBytes = waitingBytes;
    }

    /** Gives each method a limit that moves, no lower than {@code floor}. Zero takes the limits away. */
    public void setLowestLimit(int floor) {
        limits.setFloor(floor);
    }

    // Arriving

    /** Starts a new call if it need not wait. If it must, nothing changes. */
    public boolean tryStart(Call call, long now) {
        if (closedAs != null) {
            return false;
        }
        latest = now;
        Lane lane = lanes.of(call, now);
        call.join(lane);
        limits.updateIfDue(threads, now);
        // With a slot free and others waiting, the bounds or the time may have moved in their favour.
        if (room.calls > 0 && running < threads) {
            dispatch(now);
        }
        if (lane.waiting > 0 || !mayStart(lane, now)) {
            return false;
        }
        start(call, now);
        return true;
    }

    /** Starts a new call, lets it wait, or refuses it. */
    public void offer(Call call, long now) {
        forgetOverdueFutures(now); // With no queue, a method at its cap sees neither a release nor a tick.
        if (closedAs != null) {
            decide(call, closedAs);
        } else if (tryStart(call, now)) {
            decided.add(call);
        } else if (makeRoom(call)) {
            call.expiresAt = call.arrivedAt + LateRule.longestWait(call.timeoutNanos, leastRun(call, now));
            call.state = Call.State.WAITING;
            room.add(call);
        } else {
            decide(call, Call.State.REFUSED);
        }
    }

    private boolean makeRoom(Call call) {
        while (!room.hasRoomFor(call)) {
            // Above a bound that was lowered, no accepted call gives way.
            Call victim = room.calls > room.mostCalls ? null : room.victimFor(call);
            if (victim == null) {
                return false;
            }
            remove(victim, Call.State.REFUSED);
        }
        return !room.isKeptFrom(call);
    }

    // Leaving

    /** Gives back a running call's thread. With {@code pendingFuture}, it counts against caps until {@link #complete}. */
    public void release(Call call, boolean pendingFuture, long now) {
        if (call.state != Call.State.RUNNING) {
            return;
        }
        running--;
        call.lane().release(call, now);
        if (pendingFuture) {
            call.state = Call.State.PENDING;
            pending.add(call);
        } else {
            finish(call, now);
        }
        forgetOverdueFutures(now);
        dispatch(now);
    }

    public void complete(Call call, long now) {
        if (call.state == Call.State.PENDING) {
            pending.remove(call);
            finish(call, now);
            dispatch(now);
        }
    }

    private void finish(Call call, long now) {
        stopCounting(call);
        call.lane().lateRule.served(now - call.startedAt);
        call.method.leastRun.ran(now - call.startedAt, now);
        limits.finished(call, now);
    }

    private static void stopCounting(Call call) {
        call.state = Call.State.FINISHED;
        call.lane().addInFlight(-1);
    }

    private void forgetOverdueFutures(long now) {
        for (Call call = pending.first;
                call != null && now - call.startedAt > Math.max(LONGEST_PENDING_NANOS, call.timeoutNanos);
                call = pending.first) {
            pending.remove(call);
            stopCounting(call);
        }
        Call patient = pending.first;
        if (patient != null && now - patient.startedAt > LONGEST_PENDING_NANOS) {
            pending.remove(patient); // Its long timeout must not keep those behind it.
            pending.add(patient);
        }
    }

    /** Gives a call this outcome, if it still waits. */
    public boolean remove(Call call, Call.State outcome) {
        boolean waits = call.state == Call.State.WAITING;
        if (waits) {
            room.remove(call);
            decide(call, outcome);
        }
        return waits;
    }

    /** Gives every waiting call this outcome, in their order of arrival, and every later one until {@link #open}. */
    public void close(Call.State outcome) {
        closedAs = outcome;
        List<Call> all = room.snapshot();
        all.sort((a, b) -> Long.signum(a.arrivedAt - b.arrivedAt));
        all.forEach(call -> remove(call, outcome));
    }

    public void open() {
        closedAs = null;
    }

    // Choosing

    /** Sheds the calls whose time is up, whether or not any thread frees, and starts those that now may. */
    public void tick(long now) {
        latest = now;
        for (Call late = room.firstExpired(now); late != null; late = room.firstExpired(now)) {
            remove(late, Call.State.SHED);
        }
        forgetOverdueFutures(now);
        limits.updateIfDue(threads, now);
        dispatch(now);
    }

    private void dispatch(long now) {
        latest = now;
        while (room.calls > 0 && running < threads) {
            Lane lane = nextToStart(now);
            Call call = lane == null ? null : lane.waitingCalls.first;
            if (lane == null || call == null) {
                return;
            }
            room.remove(call);
            long waited = now - call.arrivedAt;
            lane.lateRule.started(now, waited, lane.waiting);
            if (call.sheddable
                    && lane.lateRule.isLate(
                            now, waited, call.timeoutNanos, leastRun(call, now), lane.waiting, lane.inFlight + 1)) {
                decide(call, Call.State.SHED);
            } else {
                start(call, now);
                decided.add(call);
            }
        }
    }

    private @Nullable Lane nextToStart(long now) {
        Lane due = firstInTurn(false, now);
        heldBack = due == null || reserve.allows(due, threads - running, threads, now) ? null : due;
        return heldBack == null ? due : firstInTurn(true, now);
    }

    private @Nullable Lane firstInTurn(boolean heedsReserve, long now) {
        Lane best = null;
        for (Level level : lanes.levels) {
            for (Lane lane : level.waitingLanes) {
                if ((best == null || goesBefore(lane, best))
                        && (heedsReserve ? mayStart(lane, now) : isWithinLimits(lane))) {
                    best = lane;
                }
            }
        }
        return best;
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
        boolean owed = threads < NORMAL_KEEPS_ONE_IN
                ? level.running == 0 && criticalTurns >= NORMAL_KEEPS_ONE_IN - 1
                : (long) level.running * NORMAL_KEEPS_ONE_IN < threads;
        return owed ? 0 : 2;
    }

    private boolean isWithinLimits(Lane lane) {
        return lane.method.hasRoom() && limits.allow(lane);
    }

    private boolean mayStart(Lane lane, long now) {
        Lane due = heldBack;
        return isWithinLimits(lane)
                && reserve.allows(lane, threads - running, threads, now)
                && (due == null
                        || due.waiting == 0
                        || !goesBefore(due, lane)
                        || !reserve.givesWay(lane, due, threads, now));
    }

    private void start(Call call, long now) {
        running++;
        call.state = Call.State.RUNNING;
        call.startedAt = now;
        call.lane().start(call, now);
        call.method.leastRun.tried(now);
        limits.started(call, now);
        if (call.priority != Priority.LOW) {
            boolean passesNormal = call.priority == Priority.CRITICAL && lanes.level(Priority.NORMAL).waiting > 0;
            criticalTurns = passesNormal ? Math.min(NORMAL_KEEPS_ONE_IN, criticalTurns + 1) : 0;
        }
    }

    private static long leastRun(Call call, long now) {
        return call.method.leastRun.nanos(now, call.timeoutNanos);
    }

    private void decide(Call call, Call.State outcome) {
        call.state = outcome;
        limits.turnedAway(call);
        if (outcome == Call.State.SHED) {
            call.lane().history.waited(latest - call.arrivedAt, latest);
            call.lane().history.count(LaneHistory.SHED, latest);
        } else if (outcome == Call.State.REFUSED) {
            call.lane().history.count(LaneHistory.REFUSED, latest);
        }
        decided.add(call);
    }

    // Reading

    /** The calls that have got their outcome since this was last asked. Their owner must now act on it. */
    public List<Call> takeDecided() {
        if (decided.isEmpty()) {
            return Collections.emptyList();
        }
        List<Call> taken = decided;
        decided = new ArrayList<>();
        return taken;
    }

    /** The waiting calls, lane by lane. */
    public List<Call> waitingCalls() {
        return room.snapshot();
    }

    /** The figures of each lane. Any thread may ask, with no lock. */
    public List<CallFigures.Row> rows(long now) {
        List<CallFigures.Row> rows = new ArrayList<>();
        lanes.all.forEach(lane -> rows.add(lane.row(now)));
        return rows;
    }

    public int running() {
        return running;
    }

    public int waiting() {
        return room.calls;
    }

    long waitingBytes() {
        return room.bytes;
    }

    int laneCount() {
        return lanes.all.size();
    }
}

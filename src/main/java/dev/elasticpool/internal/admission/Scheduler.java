package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.elasticpool.internal.limit.Look;
import dev.elasticpool.internal.limit.MethodLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Internal. Gives each call one outcome, and shares a pool's threads by its {@link Policy}. Not thread-safe. */
public final class Scheduler {
    /*
     * A call that may start does so at once, and takes a slot. Any other waits in its lane, and whenever a slot frees,
     * the policy says which lane gets it.
     *
     * What always holds, between calls to this class:
     *
     * 1. A call leaves NEW or WAITING once. If it waited, it is then in exactly one takeDecided().
     * 2. No call starts while the running ones fill the threads, or past a cap. A slot is released once.
     * 3. No call is made to wait beyond the room's bounds. One that is not sheddable is neither shed nor evicted.
     * 4. Time can change who may start, so the owner calls tick() while any call waits.
     * 5. Only admit() and moveLimits() allocate, and before they change any call. So a full heap loses no slot and no call.
     * 6. No step for a call looks at more than a few lanes or calls. Only a change of policy, and closing, walk them all.
     */

    /** A future that never completes would hold its method's cap for good, so it counts for this long, or its timeout. */
    static final long LONGEST_PENDING_NANOS = MINUTES.toNanos(1);

    /** How many waiting lanes one tick has the policy look at again. */
    private static final int LANES_A_TICK = 128;

    private static final long NOT_RUN = -1;

    private final Lanes lanes;
    private final WaitingRoom room = new WaitingRoom();
    private final MethodLimits limits = new MethodLimits();
    private final CallList pending = new CallList();
    private final HealthyPeak peak = new HealthyPeak();
    private Policy policy;
    private @Nullable Call firstDecided;
    private @Nullable Call lastDecided;
    private int threads;
    private int running;
    private int lowestLimit;
    private boolean watches;
    private boolean closed;
    private boolean holdsArrivals;
    private long holdsAfter;

    public Scheduler(long now) {
        lanes = new Lanes(now);
        policy = new ArrivalOrder(lanes, room, running, now);
    }

    /** Calls beyond lowered bounds carry on. Raised ones are used from the next release or tick. */
    public void setBounds(int threads, int waitingCalls, long waitingBytes) {
        this.threads = threads;
        room.mostCalls = waitingCalls;
        room.mostBytes = waitingBytes;
    }

    /** While {@code held}, no call starts that arrived after the given time, since an earlier one may be yet to come. */
    public void holdArrivals(boolean held, long after) {
        holdsArrivals = held;
        holdsAfter = after;
    }

    private boolean isHeld(Call call) {
        return holdsArrivals && call.arrivedAt - holdsAfter > 0;
    }

    /**
     * Says whether handlers are watched. Each watched method has a limit that moves, no lower than {@code floor}, unless
     * that is zero.
     */
    public void setWatching(boolean wanted, int floor) {
        watches = wanted;
        lowestLimit = wanted ? floor : 0;
    }

    /** Every call stays where it is, and only the order in which they will start changes. */
    public void setFair(boolean fair, long now) {
        Policy before = policy;
        policy =
                fair ? new FairShares(lanes, room, () -> lowestLimit > 0) : new ArrivalOrder(lanes, room, running, now);
        for (int left = room.lanes(); left > 0; left--) {
            before.forget(room.nextLane());
        }
        for (int left = room.lanes(); left > 0; left--) {
            policy.changed(room.nextLane(), now);
        }
        dispatch(now);
    }

    // Arriving

    /**
     * Sheds a new call, starts it, refuses it or lets it wait, and returns which. One that would wait and has not been
     * weighed stays NEW, for its owner to weigh it and ask again.
     */
    public Call.State admit(Call call, long now) {
        forgetOverdueFutures(now); // With no queue, a method at its cap sees neither a release nor a tick.
        dispatch(now); // The bounds or the time may have moved in favour of those who wait.
        return place(call, now);
    }

    /** Admits a call that was found inside a task, which has a slot and gives it up. The call has first claim to it. */
    public Call.State admitInPlaceOf(Call task, Call call, long now) {
        vacate(task, now);
        stopCounting(task, NOT_RUN, now);
        try {
            return place(call, now);
        } finally {
            dispatch(now);
        }
    }

    private Call.State place(Call call, long now) {
        call.join(lanes.of(call, now));
        call.expiresAt = expiry(call, now);
        lanes.reserve.demand(running + room.calls() + 1L, threads, now);
        if (closed) {
            call.state = Call.State.WITHDRAWN;
        } else if (call.hasExpired(now)) {
            turnAway(call, Call.State.SHED, now);
        } else if (running < threads && !isHeld(call) && policy.mayStart(call, threads - running, threads, now)) {
            start(call, now);
        } else if (isQueueTooSlow(call, now)) {
            turnAway(call, call.sheddable ? Call.State.SHED : Call.State.REFUSED, now);
        } else if (!call.continuation && !makeRoom(call, now)) {
            turnAway(call, Call.State.REFUSED, now);
        } else if (call.bytes != Call.NOT_WEIGHED) {
            room.add(call);
            call.state = Call.State.WAITING;
            call.method.limit.heldBack(now);
            policy.changed(call.lane(), now);
        }
        return call.state;
    }

    /** Refuses a new call for want of something that the scheduler does not count. */
    public Call.State refuse(Call call, long now) {
        call.join(lanes.of(call, now));
        turnAway(call, Call.State.REFUSED, now);
        return call.state;
    }

    /** With no queue, a call is refused for want of room. One that is asked about again once it is weighed is judged once. */
    private boolean isQueueTooSlow(Call call, long now) {
        if (call.mayWait == null && call.patienceNanos > 0 && room.mostCalls > 0) {
            call.mayWait = policy.mayWait(call, now);
        }
        return call.foundQueueTooSlow();
    }

    private boolean makeRoom(Call call, long now) {
        while (!room.hasRoomFor(call)) {
            // Above a bound that was lowered, no accepted call gives way.
            Call victim = room.places > room.mostCalls ? null : policy.victimFor(call);
            if (victim == null) {
                return false;
            } else if (call.bytes == Call.NOT_WEIGHED) {
                return true; // Nobody gives way until the newcomer can take the place.
            }
            remove(victim, Call.State.REFUSED, now);
        }
        return !policy.keepsRoomFrom(call);
    }

    // Leaving

    /** Gives back a running call's thread. With {@code pendingFuture}, it counts against caps until {@link #complete}. */
    public void release(Call call, boolean pendingFuture, long now) {
        if (call.state != Call.State.RUNNING) {
            return;
        }
        vacate(call, now);
        call.lane().served(call, now);
        if (pendingFuture) {
            call.state = Call.State.PENDING;
            pending.add(call);
            policy.changed(call.lane(), now);
        } else {
            finish(call, now);
        }
        forgetOverdueFutures(now);
        dispatch(now);
    }

    /** Gives back the thread of a call that was given its turn, and has not used it: it is too late after all. */
    public void shedUnrun(Call call, long now) {
        vacate(call, now);
        stopCounting(call, NOT_RUN, now);
        turnAway(call, Call.State.SHED, now);
        dispatch(now);
    }

    public void complete(Call call, long now) {
        if (call.state == Call.State.PENDING) {
            pending.remove(call);
            finish(call, now);
            dispatch(now);
        }
    }

    private void vacate(Call call, long now) {
        running--;
        peak.released(call, !call.isLate(now));
        call.lane().release(call, now);
        policy.released(call, now);
    }

    private void finish(Call call, long now) {
        call.lane().finished(call, now);
        stopCounting(call, now - call.startedAt, now);
    }

    private void stopCounting(Call call, long ranNanos, long now) {
        if (call.cohort != null) {
            limits.ended(call.method.limit, call.cohort, call.startedAt, ranNanos);
        }
        call.state = Call.State.FINISHED;
        call.lane().addInFlight(-1);
        policy.changed(call.lane(), now);
    }

    private void forgetOverdueFutures(long now) {
        for (Call call = pending.first;
                call != null && now - call.startedAt > Math.max(LONGEST_PENDING_NANOS, call.timeoutNanos);
                call = pending.first) {
            pending.remove(call);
            stopCounting(call, NOT_RUN, now);
        }
        Call patient = pending.first;
        if (patient != null && now - patient.startedAt > LONGEST_PENDING_NANOS) {
            pending.remove(patient); // Its long timeout must not keep those behind it.
            pending.add(patient);
        }
    }

    /** Gives a call this outcome, if it still waits. */
    public boolean remove(Call call, Call.State outcome, long now) {
        boolean waits = call.state == Call.State.WAITING;
        if (waits) {
            room.remove(call);
            turnAway(call, outcome, now);
            addDecided(call);
        }
        return waits;
    }

    /** Withdraws every waiting call, and every later one. */
    public void close(long now) {
        closed = true;
        for (Call call = room.first(); call != null; call = room.first()) {
            remove(call, Call.State.WITHDRAWN, now);
        }
    }

    // Choosing

    /** Sheds the calls whose time is up, whether or not any thread frees, and starts those that now may. */
    public void tick(long now) {
        for (Call call = room.first(); call != null && call.hasExpired(now); call = room.first()) {
            remove(call, Call.State.SHED, now);
        }
        forgetOverdueFutures(now);

        lanes.reserve.survey(LANES_A_TICK, threads, now);
        for (int left = Math.min(LANES_A_TICK, room.lanes()); left > 0; left--) {
            Lane lane = room.nextLane();
            lane.method.limit.heldBack(now);
            policy.changed(lane, now);
        }
        dispatch(now);
    }

    /** Whether the owner must call {@link #moveLimits} every {@link MethodLimits#LOOK_NANOS}. */
    public boolean needsLooks() {
        return limits.watchesAny();
    }

    /** Moves the methods' limits, by what their handlers were seen to wait for. The next tick starts those that may. */
    public void moveLimits(Look look, long now) {
        limits.update(look, lowestLimit, room.mostCalls > 0, now);
    }

    /** Starts the waiting calls that may. */
    public void dispatch(long now) {
        while (room.calls() > 0 && running < threads) {
            Lane lane = policy.next(threads - running, threads, now);
            if (lane == null || isHeld(lane.oldestWaiting())) {
                return;
            }
            Call call = lane.oldestWaiting();
            room.remove(call);
            call.expiresAt = expiry(call, now); // Its method may have been seen to slow down meanwhile.
            if (call.hasExpired(now)) {
                turnAway(call, Call.State.SHED, now);
            } else {
                start(call, now);
            }
            addDecided(call);
        }
    }

    private void start(Call call, long now) {
        running++;
        call.state = Call.State.RUNNING;
        call.startedAt = now;
        call.lane().start(call, now);
        call.method.runTimes.tried(now);
        peak.started(call, running, now);
        if (watches) {
            call.cohort = limits.started(call.method.limit, call.callersWaitNanos(), call.sheddable, now);
        }
        if (call.method.waiting > 0) {
            call.method.limit.heldBack(now);
        }
        policy.started(call, now);
        policy.changed(call.lane(), now);
    }

    private static long expiry(Call call, long now) {
        return call.arrivedAt
                + WaitRule.longestWait(call.timeoutNanos, call.method.runTimes.least(call.timeoutNanos, now));
    }

    private void turnAway(Call call, Call.State outcome, long now) {
        if (call.state == Call.State.WAITING) {
            policy.changed(call.lane(), now);
        }
        call.state = outcome;
        call.method.limit.heldBack(now);
        call.lane().turnedAway(call, now);
    }

    /** Puts a call that has waited among those whose owner must act on their outcome. Also for one to be tried again. */
    public void addDecided(Call call) {
        call.nextDecided = null;
        if (lastDecided == null) {
            firstDecided = call;
        } else {
            lastDecided.nextDecided = call;
        }
        lastDecided = call;
    }

    // Reading

    /** The first of the waiting calls that have got their outcome since this was last asked. It leads to the rest. */
    public @Nullable Call takeDecided() {
        Call first = firstDecided;
        firstDecided = null;
        lastDecided = null;
        return first;
    }

    /** Up to {@code most} waiting calls. The next look goes on from there. */
    public List<Call> someWaiting(int most) {
        List<Call> some = new ArrayList<>();
        while (some.size() < Math.min(most, room.calls())) {
            some.add(room.nextCall());
        }
        return some;
    }

    /** Any thread may ask, with no lock. */
    public List<LaneFigures> figures(long now) {
        return lanes.all.stream().map(lane -> lane.figures(now)).collect(Collectors.toList());
    }

    /** The most calls that ran at once and ended in time. Any thread may ask. */
    public int healthyPeak() {
        return peak.most;
    }

    public int running() {
        return running;
    }

    public int waiting() {
        return room.calls();
    }

    /** The waiting calls that count against the queue's bound. */
    public int placesTaken() {
        return room.places;
    }

    long waitingBytes() {
        return room.bytes;
    }

    int laneCount() {
        return lanes.all.size();
    }
}

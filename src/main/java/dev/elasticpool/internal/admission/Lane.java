package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Tally;
import java.util.Objects;

/** One caller's calls to one method, at one priority. They start in their order of arrival. */
final class Lane extends Share {
    /** How far back {@link #threadsUsed} looks. */
    private static final double MEMORY_NANOS = (double) SECONDS.toNanos(5);

    /** Fading costs an exponential, so it is done in steps. */
    private static final long FADE_STEP_NANOS = MILLISECONDS.toNanos(100);

    final CallerShare caller;
    final MethodShare method;
    final CallList waitingCalls = new CallList();
    final CallList runningCalls = new CallList();
    final WaitRule waitRule = new WaitRule();
    final Reserve.Account account = new Reserve.Account();

    /** In its caller's turns, or among the lanes that a cap holds back. */
    final Heap.Entry<Lane> turn = new Heap.Entry<>(this);

    /** In {@link Lanes#waiting}. */
    final Heap.Entry<Lane> waits = new Heap.Entry<>(this);

    /** Its index among the room's lanes, while it waits. */
    int placeInRoom;

    /** The calls that are running or pending. */
    int inFlight;

    /** The waiting calls that may be left unrun. */
    int sheddable;

    private final Tally tally;
    private double busyNanos;
    private long fadedAt;

    Lane(CallerShare caller, MethodShare method, long now) {
        this.caller = caller;
        this.method = method;
        tally = Tally.ofCalls(now);
        movedAt = now;
        fadedAt = now;
    }

    void start(Call call, long now) {
        caller.level.raiseIfIdle(caller);
        caller.raiseIfIdle(this);
        caller.level.advanceMembersTimeTo(caller);
        caller.advanceMembersTimeTo(this);
        started(now);
        caller.started(now);
        caller.level.started(now);
        method.started(now);
        runningCalls.add(call);
        tally.waited(now - call.arrivedAt, now);
        addBusyLanes(running == 1 ? 1 : 0);
        if (inFlight == 0) {
            waitRule.moved(now);
        }
        addInFlight(1);
        call.startedAmong = method.cap.inFlight;
    }

    void release(Call call, long now) {
        long ran = now - call.startedAt;
        call.heldNanos = ran;
        released(ran, now);
        caller.released(ran, now);
        caller.level.released(ran, now);
        method.released(ran, now);
        runningCalls.remove(call);

        addBusyLanes(running == 0 ? -1 : 0);
        fade(now);
        busyNanos += (double) ran;
    }

    void served(Call call, long now) {
        tally.ran(now - call.startedAt, now);
        method.tally.ran(now - call.startedAt, now);
        if (!call.continuation) {
            count(Outcome.SERVED, now);
        }
    }

    /** Follows the end of a call, which for a future comes after it was served. */
    void finished(Call call, long now) {
        waitRule.moved(now);
        if (call.isLate(now)) {
            tally.late(call.heldNanos, now);
            method.tally.late(call.heldNanos, now);
        }
        method.finished(call, now);
    }

    void turnedAway(Call call, long now) {
        if (call.state == Call.State.SHED) {
            tally.waited(now - call.arrivedAt, now);
            count(Outcome.SHED, now);
        } else if (call.state == Call.State.REFUSED) {
            count(Outcome.REFUSED, now);
        }
    }

    private void count(Outcome outcome, long now) {
        tally.count(outcome, now);
        method.tally.count(outcome, now);
    }

    /** For a lane that waits. */
    Call oldestWaiting() {
        return Objects.requireNonNull(waitingCalls.first);
    }

    private void addBusyLanes(int lanes) {
        caller.busyLanes += lanes;
        method.busyLanes += lanes;
    }

    void addInFlight(int calls) {
        method.lanesInFlight += Integer.signum(inFlight + calls) - Integer.signum(inFlight);
        inFlight += calls;
        method.addInFlight(calls);
    }

    void enqueue(Call call) {
        caller.level.raiseIfIdle(caller);
        caller.raiseIfIdle(this);
        waitingCalls.addInOrderOfArrival(call);
        countWaiting(call, 1);
    }

    void dequeue(Call call) {
        waitingCalls.remove(call);
        countWaiting(call, -1);
    }

    private void countWaiting(Call call, int sign) {
        addWaiting(sign, sign * call.bytes);
        caller.addWaiting(sign, sign * call.bytes);
        caller.level.addWaiting(sign, sign * call.bytes);
        method.addWaiting(sign, sign * call.bytes);
        sheddable += call.sheddable ? sign : 0;
    }

    /** Whether this lane is to be served before another of its priority: by caller first, and then by method. */
    boolean goesBefore(Lane other) {
        if (caller == other.caller) {
            return compareTurn(other) < 0;
        }
        int order = caller.compareTurn(other.caller);
        return order == 0 ? caller.sequence < other.caller.sequence : order < 0;
    }

    /** How long a call of this lane would keep its thread, going by those that ended and those that have not. */
    long holdNanos(long now) {
        Call oldest = runningCalls.first;
        return Math.max(meanRunNanos, oldest == null ? 0 : now - oldest.startedAt);
    }

    /** The mean number of threads that its finished calls lately used. Zero after a long pause. */
    double threadsUsed(long now) {
        fade(now);
        return (double) (now - movedAt) > 2 * MEMORY_NANOS ? 0 : busyNanos / MEMORY_NANOS;
    }

    private void fade(long now) {
        if (now - fadedAt >= FADE_STEP_NANOS) {
            busyNanos *= Math.exp((double) (fadedAt - now) / MEMORY_NANOS);
            fadedAt = now;
        }
    }

    /** For any thread, with no lock. A call that is seen before its start time has been written has no age. */
    LaneFigures figures(long now) {
        Call runs = runningCalls.first;
        Call waits = waitingCalls.first;
        long startedAt = runs == null ? 0 : runs.startedAt;
        CallFigures figures = new CallFigures(
                running,
                runs == null || (startedAt == 0 && runs.arrivedAt != 0) ? 0 : now - startedAt,
                waiting,
                waits == null ? 0 : now - waits.arrivedAt,
                tally.sinceStart(),
                tally.perSecond(now));
        return new LaneFigures(method, caller.name, figures);
    }

    /** Whether its calls have stopped ending, and their callers have given up. */
    boolean hangs(long now) {
        Call oldest = runningCalls.first;
        return oldest != null && oldest.isOverdue(now) && isSilent(now);
    }

    boolean isIdle() {
        return inFlight == 0 && waiting == 0;
    }
}

package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.policy.LateRule;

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
    final LateRule lateRule = new LateRule();
    final LaneHistory history;

    /** The calls that are running or pending. */
    int inFlight;

    /** The waiting calls that may be left unrun. */
    int sheddable;

    private double busyNanos;
    private long fadedAt;

    Lane(CallerShare caller, MethodShare method, long now) {
        this.caller = caller;
        this.method = method;
        history = new LaneHistory(now);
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
        history.waited(now - call.arrivedAt, now);
        addBusyLanes(running == 1 ? 1 : 0);
        addInFlight(1);
    }

    void release(Call call, long now) {
        long ran = now - call.startedAt;
        released(ran, now);
        caller.released(ran, now);
        caller.level.released(ran, now);
        method.released(ran, now);
        runningCalls.remove(call);
        history.served(ran, now);
        addBusyLanes(running == 0 ? -1 : 0);
        fade(now);
        busyNanos += (double) ran;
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
        caller.level.waitingLanes.add(this);
    }

    void dequeue(Call call) {
        waitingCalls.remove(call);
        countWaiting(call, -1);
        if (waiting == 0) {
            caller.level.waitingLanes.remove(this);
        }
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

    /** The mean number of threads that its finished calls lately used. */
    double threadsUsed(long now) {
        fade(now);
        return busyNanos / MEMORY_NANOS;
    }

    private void fade(long now) {
        if (now - fadedAt >= FADE_STEP_NANOS) {
            busyNanos *= Math.exp((double) (fadedAt - now) / MEMORY_NANOS);
            fadedAt = now;
        }
    }

    /** For any thread, with no lock. A call that is seen before its start time has been written has no age. */
    CallFigures.Row row(long now) {
        Call runs = runningCalls.first;
        Call waits = waitingCalls.first;
        long startedAt = runs == null ? 0 : runs.startedAt;
        CallFigures figures = new CallFigures(
                running,
                runs == null || (startedAt == 0 && runs.arrivedAt != 0) ? 0 : now - startedAt,
                waiting,
                waits == null ? 0 : now - waits.arrivedAt,
                history.totals.clone(),
                history.recentRates(now));
        return new CallFigures.Row(method, caller.name, figures);
    }

    boolean isIdle() {
        return inFlight == 0 && waiting == 0;
    }
}

package dev.elasticpool.internal.stats;

import java.util.Collection;
import java.util.Comparator;

/** Internal. The figures of some group of calls at one moment. Immutable. */
public final class CallFigures {
    public static final CallFigures NONE = new CallFigures(0, 0, 0, 0, Totals.NONE, Totals.NONE);

    /** By the threads held, then the calls that wait or were turned away, then the traffic. */
    public static final Comparator<CallFigures> WORST_FIRST = Comparator.<CallFigures>comparingInt(each -> each.running)
            .thenComparingDouble(CallFigures::heldUp)
            .thenComparingDouble(each -> each.perSecond.of(Outcome.SERVED))
            .reversed();

    public final int running;
    public final int waiting;

    /** Zero if there is none. */
    public final long oldestRunningNanos;

    public final long oldestWaitingNanos;

    /** It falls when an idle lane is dropped. */
    public final Totals sinceStart;

    /** Of the recent past. */
    public final Totals perSecond;

    public CallFigures(
            int running,
            long oldestRunningNanos,
            int waiting,
            long oldestWaitingNanos,
            Totals sinceStart,
            Totals perSecond) {
        this.running = running;
        this.waiting = waiting;
        this.oldestRunningNanos = Math.max(0, oldestRunningNanos);
        this.oldestWaitingNanos = Math.max(0, oldestWaitingNanos);
        this.sinceStart = sinceStart;
        this.perSecond = perSecond;
    }

    public static CallFigures sum(Collection<CallFigures> parts) {
        return parts.stream().reduce(NONE, CallFigures::plus);
    }

    public CallFigures plus(CallFigures other) {
        return new CallFigures(
                running + other.running,
                Math.max(oldestRunningNanos, other.oldestRunningNanos),
                waiting + other.waiting,
                Math.max(oldestWaitingNanos, other.oldestWaitingNanos),
                sinceStart.plus(other.sinceStart),
                perSecond.plus(other.perSecond));
    }

    /** Whether any call is here, or lately was. */
    public boolean isActive() {
        return running + waiting + offeredPerSecond() > 0;
    }

    /** The calls that wait, and those turned away in a second: zero while every call gets a thread at once. */
    public double heldUp() {
        return waiting + turnedAwayPerSecond();
    }

    public double offeredPerSecond() {
        return perSecond.of(Outcome.SERVED) + turnedAwayPerSecond();
    }

    public double turnedAwayPerSecond() {
        return perSecond.of(Outcome.SHED) + perSecond.of(Outcome.REFUSED);
    }
}

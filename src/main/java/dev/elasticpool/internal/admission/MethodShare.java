package dev.elasticpool.internal.admission;

import dev.elasticpool.internal.limit.MethodLimit;
import dev.elasticpool.internal.stats.Tally;
import java.util.concurrent.atomic.AtomicLong;

/** Internal. One method's calls, from all callers. It belongs to one scheduler. */
public final class MethodShare extends Share {
    /** A call that takes more than this part of its timeout is close to it. */
    public static final double CLOSE = 0.8;

    public final String name;
    public final Cap cap = new Cap();

    /** In force in a pool whose limits move. */
    public final MethodLimit limit;

    /** Unlike its lanes' figures, this lasts as long as the method. */
    public final Tally tally;

    /** Shared by all the methods of a service. */
    public final Cap serviceCap;

    /** How many of its handlers have been interrupted. */
    public final AtomicLong interrupted = new AtomicLong();

    /** How many calls have found it switched off. */
    public final AtomicLong switchedOff = new AtomicLong();

    /** Whether a handler is interrupted once its caller's timeout has passed. */
    public volatile boolean interruptsLate;

    /** Until each call's answer was ready, which for a future is after it gave its thread back. */
    final RunTimes runTimes = new RunTimes();

    int lanesInFlight;

    private final AtomicLong close = new AtomicLong();

    public MethodShare(String name, Cap serviceCap, long now) {
        this.name = name;
        limit = new MethodLimit(name, now);
        this.serviceCap = serviceCap;
        tally = Tally.ofCalls(now);
    }

    /** Whether a cap of zero covers it. Any thread may ask. */
    public boolean isSwitchedOff() {
        return cap.off || serviceCap.off;
    }

    /** How many calls have ended close to their timeout, or after it. Any thread may ask. */
    public long closeToTimeout() {
        return close.get();
    }

    void finished(Call call, long now) {
        runTimes.add(call.runNanosUnderLimit(now), now);
        if (call.timeoutNanos > 0 && (double) (now - call.arrivedAt) > CLOSE * (double) call.timeoutNanos) {
            close.incrementAndGet();
        }
    }

    void addInFlight(int calls) {
        cap.inFlight += calls;
        serviceCap.inFlight += calls;
    }
}

package dev.elasticpool.internal.admission;

import dev.elasticpool.internal.limit.MethodLimit;
import dev.elasticpool.internal.stats.Tally;

/** Internal. One method's calls, from all callers. It belongs to one scheduler. */
public final class MethodShare extends Share {
    public final String name;
    public final Cap cap = new Cap();

    /** In force in an adaptive pool with fair shares. */
    public final MethodLimit limit;

    /** Unlike its lanes' figures, this lasts as long as the method. */
    public final Tally tally;

    /** Shared by all the methods of a service. */
    public final Cap serviceCap;

    /** Until each call's answer was ready, which for a future is after it gave its thread back. */
    final RunTimes runTimes = new RunTimes();

    int lanesInFlight;

    public MethodShare(String name, Cap serviceCap, long now) {
        this.name = name;
        limit = new MethodLimit(name);
        this.serviceCap = serviceCap;
        tally = Tally.ofCalls(now);
    }

    void addInFlight(int calls) {
        cap.inFlight += calls;
        serviceCap.inFlight += calls;
    }
}

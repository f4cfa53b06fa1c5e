package dev.elasticpool.internal.admission;

import dev.elasticpool.internal.stats.Tally;
import org.jspecify.annotations.Nullable;

/** Internal. One method's calls, from all callers. It belongs to one scheduler. */
public final class MethodShare extends Share {
    public final String name;
    public final Cap cap = new Cap();

    /** Unlike its lanes' figures, this lasts as long as the method. */
    public final Tally tally;

    /** Shared by all the methods of a service. */
    public final Cap serviceCap;

    final LeastRun leastRun = new LeastRun();

    /** Null until it has had a call in an adaptive pool. */
    volatile @Nullable MethodLimit limit;

    int lanesInFlight;

    /** Whether it is among the active methods of {@link MethodLimits}. It saves each call a look-up there. */
    boolean limitIsActive;

    public MethodShare(String name, Cap serviceCap, long now) {
        this.name = name;
        this.serviceCap = serviceCap;
        tally = Tally.ofCalls(now);
    }

    public @Nullable MethodLimit limit() {
        return limit;
    }

    void addInFlight(int calls) {
        cap.inFlight += calls;
        serviceCap.inFlight += calls;
    }
}

package dev.elasticpool.internal.calls;

import dev.elasticpool.internal.policy.LeastRun;
import org.jspecify.annotations.Nullable;

/** Internal. One method's calls, from all callers. It belongs to one scheduler. */
public final class MethodShare extends Share {
    public final String name;
    public final Cap cap = new Cap();
    public final LeastRun leastRun = new LeastRun();
    public final MethodTotals totals = new MethodTotals();

    /** Shared by all the methods of a service. */
    public final Cap serviceCap;

    /** Null until it has had a call in an adaptive pool. */
    volatile @Nullable MethodLimit limit;

    int lanesInFlight;

    /** Whether it is among the active methods of {@link MethodLimits}. It saves each call a look-up there. */
    boolean limitIsActive;

    public MethodShare(String name, Cap serviceCap) {
        this.name = name;
        this.serviceCap = serviceCap;
    }

    public @Nullable MethodLimit limit() {
        return limit;
    }

    boolean hasRoom() {
        return cap.hasRoom() && serviceCap.hasRoom();
    }

    void addInFlight(int calls) {
        cap.inFlight += calls;
        serviceCap.inFlight += calls;
    }
}

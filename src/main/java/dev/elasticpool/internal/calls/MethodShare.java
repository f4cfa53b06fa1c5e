package dev.elasticpool.internal.calls;

import dev.elasticpool.internal.policy.LeastRun;

/** Internal. One method's calls, from all callers. It belongs to one scheduler. */
public final class MethodShare extends Share {
    public final String name;
    public final Cap cap = new Cap();
    public final LeastRun leastRun = new LeastRun();

    /** Shared by all the methods of a service. */
    final Cap serviceCap;

    public MethodShare(String name, Cap serviceCap) {
        this.name = name;
        this.serviceCap = serviceCap;
    }

    boolean hasRoom() {
        return cap.hasRoom() && serviceCap.hasRoom();
    }

    void addInFlight(int calls) {
        cap.inFlight += calls;
        serviceCap.inFlight += calls;
    }
}

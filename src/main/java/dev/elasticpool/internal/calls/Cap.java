package dev.elasticpool.internal.calls;

/** Internal. A bound on calls in flight: those that hold a thread, and those whose future is not complete. */
public final class Cap {
    /** Anyone may set it. The scheduler follows at its next tick. */
    public volatile int most = Integer.MAX_VALUE;

    int inFlight;

    boolean hasRoom() {
        return inFlight < most;
    }
}

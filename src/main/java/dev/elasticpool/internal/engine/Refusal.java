package dev.elasticpool.internal.engine;

/** Internal. One refusal, with the figures that it was decided on. */
public final class Refusal {
    public final RefusalReason reason;
    public final PoolLoad load;

    public Refusal(RefusalReason reason, PoolLoad load) {
        this.reason = reason;
        this.load = load;
    }
}

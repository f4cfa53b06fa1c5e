package dev.elasticpool.internal.engine;

/** Internal. One refusal, with the figures that it was decided on. */
public final class Refused {
    public final Refusal reason;
    public final PoolLoad load;

    public Refused(Refusal reason, PoolLoad load) {
        this.reason = reason;
        this.load = load;
    }
}

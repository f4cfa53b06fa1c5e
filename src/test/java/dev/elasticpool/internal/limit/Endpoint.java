package dev.elasticpool.internal.limit;

import dev.elasticpool.traffic.Step;

/** What simulated callers send their calls to. */
public interface Endpoint {
    /** The timeout of a call that is never shed. */
    long NO_TIMEOUT = Long.MAX_VALUE;

    /** Hears how a call ended: served, or else refused or shed. */
    interface Reply {
        void accept(boolean served);
    }

    void submit(Step work, long timeout, Reply reply);

    /** Step that calls this endpoint, and holds its thread until the answer. */
    default Step call(Step inner) {
        return done -> submit(inner, NO_TIMEOUT, served -> done.run());
    }
}

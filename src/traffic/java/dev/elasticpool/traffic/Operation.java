package dev.elasticpool.traffic;

import java.util.Locale;

/**
 * One method of a generated provider, and its callers.
 *
 * @param millis the mean run time of a call that misses the cache, on an idle provider
 * @param sigma the spread of the run time's logarithm
 * @param cached the share of calls that are answered at once
 * @param resource the index of what it shares with others, or -1
 * @param outside the share of its run time in which it does not hold that
 * @param nestedMillis how long a call takes that it then makes to its own provider, or 0
 * @param rate calls a second; for callers that wait for their answer, what they send to an idle provider
 */
public record Operation(
        Kind kind,
        double millis,
        double sigma,
        double cached,
        int resource,
        double outside,
        double nestedMillis,
        Senders senders,
        double rate,
        String application,
        int timeoutMillis,
        Timeout timeout) {
    /** What the method returns. */
    public enum Kind {
        VALUE,
        VOID,
        FUTURE
    }

    /** How its calls come. */
    public enum Senders {
        POISSON,
        /** In groups of up to ten. */
        BURSTS,
        /** A fixed number, which each wait for their answer and then think for 200 ms on average. */
        CLOSED
    }

    /** What the provider knows of the callers' timeout. */
    public enum Timeout {
        SENT,
        /** The callers send none, and use the one that the provider publishes. */
        PUBLISHED,
        UNKNOWN
    }

    /** The mean time for which a call holds its resource. */
    double heldMillis() {
        return millis * (1 - cached) * (1 - outside);
    }

    Operation withRate(double next) {
        return new Operation(
                kind,
                millis,
                sigma,
                cached,
                resource,
                outside,
                nestedMillis,
                senders,
                next,
                application,
                timeoutMillis,
                timeout);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s, %.0f ms (sigma %.1f)%s%s%s; %s, %.0f a second from %s; timeout %d ms, %s",
                Traffic.words(kind),
                millis,
                sigma,
                cached == 0 ? "" : String.format(Locale.ROOT, ", %.0f%% cached", 100 * cached),
                resource < 0
                        ? ""
                        : String.format(Locale.ROOT, ", %.0f%% of it on resource %d", 100 * (1 - outside), resource),
                nestedMillis == 0 ? "" : String.format(Locale.ROOT, ", then calls a method of %.0f ms", nestedMillis),
                Traffic.words(senders),
                rate,
                application,
                timeoutMillis,
                Traffic.words(timeout));
    }
}

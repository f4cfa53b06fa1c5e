package dev.elasticpool.internal.limit;

/** Internal. Decides how many threads may run. The same samples always lead to the same limits. Not thread-safe. */
public abstract class SizingRule {
    /** How often the rule wants a sample. */
    public final long intervalNanos;

    int limit;
    String reason;

    SizingRule(long intervalNanos, int limit, String reason) {
        this.intervalNanos = intervalNanos;
        this.limit = limit;
        this.reason = reason;
    }

    public abstract void accept(Sample sample);

    /** Whether more idle samples like this one would change nothing, so that sampling can stop. */
    public abstract boolean isAtRest(Sample idle);

    /** The limit that the rule asks for. The pool keeps it between its floor and its maximum. */
    public final int limit() {
        return limit;
    }

    /** Why the limit last changed. */
    public final String reason() {
        return reason;
    }
}

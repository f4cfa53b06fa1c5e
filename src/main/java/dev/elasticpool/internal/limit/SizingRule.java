package dev.elasticpool.internal.limit;

/** Internal. Decides how many threads may run. The same samples always lead to the same limits. Not thread-safe. */
public interface SizingRule {
    /** How often the rule wants a sample. */
    long intervalNanos();

    void accept(Sample sample);

    /** The limit that the rule asks for. The pool keeps it between its floor and its maximum. */
    int limit();

    /** Why the limit last changed. */
    String reason();

    /** Whether more idle samples like this one would change nothing, so that sampling can stop. */
    boolean isAtRest(Sample idle);
}

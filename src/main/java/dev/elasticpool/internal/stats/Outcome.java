package dev.elasticpool.internal.stats;

/** Internal. What became of a task or a call. */
public enum Outcome {
    SERVED,
    /** It was not run, since its answer would have come too late. */
    SHED,
    /** There was no room for it. */
    REFUSED
}

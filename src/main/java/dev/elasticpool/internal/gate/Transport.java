package dev.elasticpool.internal.gate;

/** Internal. What brings a provider its calls. It tells the gate which tasks are its own. */
public interface Transport {
    /** Internal. Whose a task is, and how its caller can be told that the pool is full. */
    enum Origin {
        /** Not the transport's, so it takes a slot like a call. */
        APPLICATION,
        /** The transport answers the caller if {@code execute} throws. */
        ANSWERS_REFUSALS,
        /** The caller gets an answer only if the task runs, and its call is then refused. */
        MUST_DECODE
    }

    Origin originOf(Runnable task);
}

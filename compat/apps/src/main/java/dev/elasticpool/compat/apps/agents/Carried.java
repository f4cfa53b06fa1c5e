package dev.elasticpool.compat.apps.agents;

import java.util.concurrent.Callable;

/** A value that an agent carries from a thread to the tasks that it submits. */
interface Carried {
    /** Runs a step with the given value in place. */
    <T> T within(String value, Callable<T> step) throws Exception;

    /** Returns the value that this thread has, or "none". */
    String current();
}

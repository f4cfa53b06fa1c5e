package dev.elasticpool.internal.pool;

/** What the engine knows of one worker thread. Made on that thread. */
final class Worker {
    final Thread thread = Thread.currentThread();

    /** Set by whoever took this worker off the idle stack, and cleared by the worker before it goes back on. */
    volatile boolean woken = true;

    /** Whether this worker is counted among the engine's searchers. Touched by its own thread alone. */
    boolean searching;

    /** The tasks run since this worker last found the queue empty. Touched by its own thread alone. */
    long streak;
}

package dev.elasticpool.internal.engine;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** What the engine knows of one worker thread. Made on that thread. */
final class Worker {
    private static final AtomicIntegerFieldUpdater<Worker> TASKS =
            AtomicIntegerFieldUpdater.newUpdater(Worker.class, "tasks");

    final Thread thread = Thread.currentThread();

    /** The value of {@code virtual-threads} under which it was started. */
    final boolean virtual;

    /** Set by whoever took this worker off the idle stack, and cleared by the worker before it goes back on. */
    volatile boolean woken = true;

    /** Set while its waker is inside {@code unpark}. Only a hint: any value is correct. */
    volatile boolean beingWoken;

    /** Wake-ups in a row at which it ran before its waker could go on. Touched by its own thread alone. */
    int cutIns;

    /** When it parked before its latest wake-up. Touched by its own thread alone. */
    long lastIdleSince;

    /** Whether this worker is counted among the engine's searchers. Touched by its own thread alone. */
    boolean searching;

    /** The tasks run since this worker last found the queue empty. Touched by its own thread alone. */
    long streak;

    private volatile int tasks;

    Worker(boolean virtual) {
        this.virtual = virtual;
    }

    /** True from after a claim until before the load falls. Only the queue's view reads it, so it needs no fence. */
    void setHasTask(boolean hasTask) {
        TASKS.lazySet(this, hasTask ? 1 : 0);
    }

    boolean hasTask() {
        return tasks != 0;
    }
}

package dev.elasticpool.internal.engine;

/** Internal. What the engine needs from the pool around it. */
public interface EngineHost {
    /** Starts a thread that runs {@code worker}, or throws. */
    void startThread(Runnable worker, boolean virtual);

    /** Called on a new worker before it takes a task, so that failing to allocate here loses none. */
    default void workerStarted(boolean virtual) {}

    /** The most tasks that may be admitted. */
    default int capacity(PoolSpec spec) {
        return spec.capacity();
    }

    /** How many workers may exist beyond the limit. */
    default int spareThreads() {
        return 0;
    }

    /** Runs a task on the calling worker, and deals with whatever it throws. */
    void run(Runnable task, long submittedAt);

    /** A worker could not start, or died. The host must call {@link Engine#replenish} later. */
    void workerFailed(Throwable cause);

    /** Called once, when the pool is shut down and has neither tasks nor workers. */
    void terminated();
}

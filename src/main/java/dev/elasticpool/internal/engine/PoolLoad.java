package dev.elasticpool.internal.engine;

/** Internal. A pool's threads and tasks, read at one moment. */
public final class PoolLoad {
    public final int threads;
    public final int running;
    public final int waiting;

    public PoolLoad(int threads, int running, int waiting) {
        this.threads = threads;
        this.running = running;
        this.waiting = waiting;
    }

    /** The tasks that were accepted and have not finished. */
    public int tasks() {
        return running + waiting;
    }
}

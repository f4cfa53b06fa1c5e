package dev.elasticpool.internal.engine;

/** An engine's own host, except that a {@link LincheckWorld} starts the threads. */
final class ActorHost implements EngineHost {
    private final LincheckWorld world;
    private final EngineHost own;

    ActorHost(LincheckWorld world, EngineHost own) {
        this.world = world;
        this.own = own;
    }

    @Override
    public void startThread(Runnable worker, boolean virtual) {
        world.spawn(worker, true);
    }

    @Override
    public void workerStarted(boolean virtual) {
        own.workerStarted(virtual);
    }

    @Override
    public int capacity(PoolSpec spec) {
        return own.capacity(spec);
    }

    @Override
    public int spareThreads() {
        return own.spareThreads();
    }

    @Override
    public void run(Runnable task, long submittedAt) {
        own.run(task, submittedAt);
    }

    @Override
    public void workerFailed(Throwable cause) {
        world.fail("A worker died", cause);
    }

    @Override
    public void terminated() {
        own.terminated();
    }
}

package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.EngineHost;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;

/**
 * Two threads that only tell callers that their call will not run, so that nothing that is stuck on a worker can hold
 * that up. They are never virtual, so busy carriers cannot either. They start when needed, and expire.
 */
final class Answerers implements EngineHost {
    private static final PoolSpec SIZES = PoolSpec.defaults(PoolKind.EAGER).with(spec -> {
        spec.threads = 2;
        spec.queues = 1000;
        spec.aliveNanos = SECONDS.toNanos(10);
    });

    final Engine engine;

    private final GateHost host;
    private final TaskRunner runner;
    private final Runnable afterEach;

    Answerers(GateHost host, TaskRunner runner, Platform platform, Runnable afterEach) {
        this.host = host;
        this.runner = runner;
        this.afterEach = afterEach;
        engine = new Engine(SIZES, SIZES.threads, this, platform);
    }

    @Override
    public void startThread(Runnable worker, boolean virtual) {
        host.startThread(worker);
    }

    @Override
    public void workerStarted(boolean virtual) {
        runner.workerStarted(false);
    }

    @Override
    public void run(Runnable task, long submittedAt) {
        try {
            runner.run(task, submittedAt);
        } finally {
            afterEach.run();
        }
    }

    @Override
    public void workerFailed(Throwable cause) {
        host.workerFailed(cause);
    }

    @Override
    public void terminated() {}
}

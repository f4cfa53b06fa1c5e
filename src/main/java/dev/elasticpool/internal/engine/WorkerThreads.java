package dev.elasticpool.internal.engine;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** Internal. Starts a pool's threads. Each kind has its own factory, so {@code virtual-threads} can be switched both ways. */
public final class WorkerThreads {
    private volatile ThreadFactory platformFactory;
    private volatile ThreadFactory virtualFactory;

    public WorkerThreads(String poolName, ThreadFactory platformFactory) {
        this.platformFactory = platformFactory;
        // On an older JDK, the spec refuses the setting.
        virtualFactory = VirtualThreads.SUPPORTED ? VirtualThreads.factory(poolName) : platformFactory;
    }

    public ThreadFactory factory(boolean virtual) {
        return virtual ? virtualFactory : platformFactory;
    }

    public void setFactory(boolean virtual, ThreadFactory factory) {
        if (virtual) {
            virtualFactory = factory;
        } else {
            platformFactory = factory;
        }
    }

    /** Runs {@code worker} on a new thread or throws, and never both. */
    public void start(Runnable worker, boolean virtual) {
        // A factory that starts its own thread makes start() throw.
        AtomicBoolean decided = new AtomicBoolean();
        try {
            Thread thread = factory(virtual).newThread(() -> {
                if (decided.compareAndSet(false, true)) {
                    worker.run();
                }
            });
            Objects.requireNonNull(thread, "The thread factory returned null").start();
        } catch (RuntimeException | Error failure) {
            if (decided.compareAndSet(false, true)) {
                throw failure;
            }
        }
    }
}

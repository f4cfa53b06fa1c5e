package dev.elasticpool.internal.pool;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Starts a pool's threads. Each kind has its own factory, so {@code virtual-threads} can be switched both ways. */
final class WorkerThreads {
    private final String poolName;
    private volatile ThreadFactory platformFactory;

    /** Made when first needed. */
    private volatile @Nullable ThreadFactory virtualFactory;

    WorkerThreads(String poolName, ThreadFactory platformFactory) {
        this.poolName = poolName;
        this.platformFactory = platformFactory;
    }

    ThreadFactory factory(boolean virtual) {
        ThreadFactory factory = virtual ? virtualFactory : platformFactory;
        return factory == null ? firstVirtualFactory() : factory;
    }

    private synchronized ThreadFactory firstVirtualFactory() {
        if (virtualFactory == null) {
            virtualFactory = VirtualThreads.factory(poolName);
        }
        return virtualFactory;
    }

    synchronized void setFactory(boolean virtual, ThreadFactory factory) {
        if (virtual) {
            virtualFactory = factory;
        } else {
            platformFactory = factory;
        }
    }

    /** Runs {@code worker} on a new thread or throws, and never both. */
    void start(Runnable worker, boolean virtual) {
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

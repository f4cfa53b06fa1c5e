package dev.elasticpool.compat.apps.virtual;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Threads;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** The one implementation of {@link Desk}. */
public final class DeskService implements Desk {
    private final AtomicInteger counted = new AtomicInteger();
    private final Semaphore connections = new Semaphore(2, true);

    @Override
    public String kind() {
        return Threads.kind();
    }

    @Override
    public String hold() {
        Crowd.hold();
        return kind();
    }

    @Override
    public synchronized String holdInMonitor() {
        return hold();
    }

    @Override
    public int count() {
        return counted.incrementAndGet();
    }

    @Override
    public String query() throws InterruptedException {
        connections.acquire();
        try {
            Thread.sleep(40);
            return kind();
        } finally {
            connections.release();
        }
    }
}

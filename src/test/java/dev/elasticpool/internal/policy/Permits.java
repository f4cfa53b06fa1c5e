package dev.elasticpool.internal.policy;

import java.util.ArrayDeque;
import java.util.Queue;

/** Work that holds one of a few permits, handed out fairly: a connection pool, or with one permit a lock. */
final class Permits implements Work {
    private final Queue<Runnable> waiters = new ArrayDeque<>();
    private final Work held;
    private int free;

    Permits(int count, Work held) {
        this.free = count;
        this.held = held;
    }

    @Override
    public void start(Runnable done) {
        waiters.add(done);
        grant();
    }

    private void grant() {
        if (free > 0 && !waiters.isEmpty()) {
            free--;
            Runnable done = waiters.remove();
            held.start(() -> {
                free++;
                grant();
                done.run();
            });
        }
    }
}

package dev.elasticpool.internal.limit;

import java.util.ArrayDeque;
import java.util.Queue;

/** Work that holds one of a few permits, handed out fairly: a connection pool, or with one permit a lock. */
final class Permits implements Work {
    private final Queue<Runnable> waiters = new ArrayDeque<>();
    private final Work usual;
    private int free;

    Permits(int count, Work held) {
        this.free = count;
        this.usual = hold(held);
    }

    /** For permits that several kinds of work {@link #hold}. */
    Permits(int count) {
        this(count, Runnable::run);
    }

    @Override
    public void start(Runnable done) {
        usual.start(done);
    }

    Work hold(Work held) {
        return done -> {
            waiters.add(() -> held.start(() -> {
                free++;
                grant();
                done.run();
            }));
            grant();
        };
    }

    private void grant() {
        if (free > 0 && !waiters.isEmpty()) {
            free--;
            waiters.remove().run();
        }
    }
}

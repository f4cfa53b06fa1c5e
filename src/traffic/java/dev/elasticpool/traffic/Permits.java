package dev.elasticpool.traffic;

import java.util.ArrayDeque;
import java.util.Queue;

/** A few permits that are handed out fairly: a connection pool, a server's workers, or with one permit a lock. */
public final class Permits implements Step {
    private final Queue<Runnable> waiters = new ArrayDeque<>();
    private final Timeline time;
    private final boolean visible;
    private final Step usual;
    private int free;

    /** As a step, it holds one permit for {@code held}. */
    public Permits(Timeline time, int count, Step held) {
        this(time, count, true, held);
    }

    /** For permits that several kinds of work {@link #hold}. Unless {@code visible}, no thread shows that it waits. */
    public Permits(Timeline time, int count, boolean visible) {
        this(time, count, visible, Runnable::run);
    }

    private Permits(Timeline time, int count, boolean visible, Step held) {
        this.time = time;
        this.visible = visible;
        free = count;
        usual = hold(held);
    }

    @Override
    public void start(Runnable done) {
        usual.start(done);
    }

    public Step hold(Step held) {
        return done -> {
            waiters.add(time.park(
                    visible ? this : null,
                    () -> held.start(() -> {
                        free++;
                        grant();
                        done.run();
                    })));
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

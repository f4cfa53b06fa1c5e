package dev.elasticpool.internal.engine;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** When a worker offers its core to others. Only speed depends on it, and on a crowded host it can cost a time slice. */
final class Yields {
    /** After this many tasks with no pause, more are likely at once, and a worker lingers before it parks. */
    static final int BUSY_STREAK = 16;

    /** About what parking and being woken would cost. */
    private static final long LINGER_NANOS = TimeUnit.MICROSECONDS.toNanos(20);

    /** A worker that parks this often is being handed a batch of short tasks, one by one. */
    static final long BATCH_GAP_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    /** More than the tasks of one Triple call, so that a lone call never waits for a yield. */
    static final int CUT_INS_BEFORE_YIELD = 8;

    private final Platform platform;
    private final BooleanSupplier queueIsEmpty;

    Yields(Platform platform, TaskQueue queue) {
        this.platform = platform;
        queueIsEmpty = queue::isEmpty;
    }

    /**
     * Ends a streak of tasks, and if it was long, waits a moment for more and returns true. The worker does not count
     * as a searcher meanwhile, so it lingers only if another is there to be woken.
     */
    boolean linger(Worker worker, boolean anotherIsIdle) {
        boolean pays = worker.streak >= BUSY_STREAK && anotherIsIdle;
        worker.streak = 0;
        if (pays) {
            platform.yieldWhile(queueIsEmpty, LINGER_NANOS);
        }
        return pays;
    }

    /**
     * Follows a wake-up. The kernel often runs a woken thread in its waker's place, so an I/O thread with a batch of
     * requests loses its core for each one. While a searcher yields, it can queue the rest and wake almost nobody.
     */
    void letWakerFinish(Worker worker, long idleSince) {
        boolean cutIn = worker.beingWoken && !worker.virtual && idleSince - worker.lastIdleSince < BATCH_GAP_NANOS;
        worker.lastIdleSince = idleSince;
        worker.cutIns = cutIn ? worker.cutIns + 1 : 0;
        if (worker.cutIns == CUT_INS_BEFORE_YIELD) {
            worker.cutIns = 0;
            platform.yieldWhile(queueIsEmpty, 0);
        }
    }
}

package dev.elasticpool.internal.engine;

import java.util.concurrent.TimeUnit;

/** Says how long an idle worker may stay. */
final class KeepAlive {
    /** The shortest idle time. With a keep-alive of zero, a worker that may not leave yet would otherwise spin. */
    static final long MIN_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Platform platform;

    /** Kept by aggressive pools only, to within {@link #MIN_IDLE_NANOS}. */
    private volatile long lastSubmitAt;

    KeepAlive(Platform platform) {
        this.platform = platform;
        this.lastSubmitAt = platform.nanoTime();
    }

    void submitted(long now) {
        if (now - lastSubmitAt > MIN_IDLE_NANOS) {
            lastSubmitAt = now;
        }
    }

    /** Returns nanoseconds, or {@code FOREVER} if the pool is at its floor. */
    long timeLeft(PoolSpec spec, int workers, long idleSince) {
        if (workers <= spec.floor()) {
            return Platform.FOREVER;
        }
        long now = platform.nanoTime();
        long idleFor = now - idleSince;
        if (spec.kind == PoolKind.AGGRESSIVE) {
            // The next submit would only start this thread again, so it stays while any traffic lasts.
            idleFor = Math.min(idleFor, now - lastSubmitAt);
        }
        return Math.max(spec.aliveNanos, MIN_IDLE_NANOS) - Math.max(0, idleFor);
    }
}

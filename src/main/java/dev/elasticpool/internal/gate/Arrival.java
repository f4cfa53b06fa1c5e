package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.engine.Refusal;
import org.jspecify.annotations.Nullable;

/** A task of the transport's, which may turn out to bring a call. It runs at once, with no slot. */
final class Arrival implements Runnable {
    /** As the transport submitted it. */
    final Runnable original;

    /** The same, in whatever Java agents have wrapped around it. */
    final Runnable task;

    /** Set if the pool is full, and runs the task only so that its call can be told. */
    @Nullable
    Refusal refusal;

    /** Whether the gate counts it among those that have yet to be decoded. */
    boolean undecoded = true;

    /** Whether it is in the {@link DecodingOrder}, and if so when its request began to arrive. */
    boolean ordered;

    long beganAt;

    Arrival(Runnable original, Runnable task) {
        this.original = original;
        this.task = task;
    }

    @Override
    public void run() {
        task.run();
    }
}

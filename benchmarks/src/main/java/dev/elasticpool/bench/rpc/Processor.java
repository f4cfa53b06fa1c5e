package dev.elasticpool.bench.rpc;

import java.util.function.BooleanSupplier;

/** Keeps a core busy. */
final class Processor {
    /** A longer gap between two readings of the clock means that another thread had the core. */
    private static final long OFF_CORE_NANOS = 20_000;

    private Processor() {}

    /** Leaves out the time off the core, so that a call takes longer when it shares one. A virtual thread has no CPU clock. */
    static void compute(long nanos, BooleanSupplier stopped) {
        long left = nanos;
        long last = System.nanoTime();
        while (left > 0 && !stopped.getAsBoolean()) {
            long now = System.nanoTime();
            left -= now - last < OFF_CORE_NANOS ? now - last : 0;
            last = now;
        }
    }
}

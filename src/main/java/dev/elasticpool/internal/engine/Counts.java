package dev.elasticpool.internal.engine;

/**
 * Internal. The layout of the word that holds a pool's load, workers and run state, so that one CAS can test all three.
 *
 * <p>Bits 0 to 31 hold the load: tasks admitted and not finished. Bits 32 to 59 hold the workers, those still starting
 * included. The three flags above them are only ever set.
 */
public final class Counts {
    static final long ONE_TASK = 1L;
    static final long ONE_WORKER = 1L << 32;
    static final long SHUT_DOWN = 1L << 60;
    static final long STOPPED = 1L << 61;
    static final long TERMINATED = 1L << 62;

    private Counts() {}

    public static int load(long counts) {
        return (int) counts;
    }

    public static int workers(long counts) {
        return (int) ((counts & (SHUT_DOWN - 1)) >>> 32);
    }

    /** Tasks that have a worker, running or on its way. */
    public static int running(long counts) {
        return Math.min(load(counts), workers(counts));
    }

    /** Tasks that must wait for another to finish. */
    public static int waiting(long counts) {
        return Math.max(0, load(counts) - workers(counts));
    }

    public static boolean isShutDown(long counts) {
        return (counts & SHUT_DOWN) != 0;
    }

    public static boolean isStopped(long counts) {
        return (counts & STOPPED) != 0;
    }

    public static boolean isTerminated(long counts) {
        return (counts & TERMINATED) != 0;
    }
}

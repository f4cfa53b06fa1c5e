package dev.elasticpool.internal.gate;

/** Internal. What a gate needs from the pool around it. */
public interface GateHost {
    /** Starts a platform thread that runs {@code worker}, or throws. */
    void startThread(Runnable worker);

    /** The host must call {@link Gate#replenish} later. */
    void workerFailed(Throwable cause);

    /** The host must call {@link Gate#tick} soon. */
    void needsTicks();

    /** Logs on another thread, and never throws. {@code what} completes "Pool NAME ...". */
    void report(String what, Throwable failure);
}

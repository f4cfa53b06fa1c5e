package dev.elasticpool.internal.engine;

import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;

/** Internal. Why a pool did not take a task. */
public enum Refusal {
    FULL("every thread is busy and the queue is full"),
    NO_SHARE("its caller and method have their share of the threads, and the queue has no room for it"),
    TOO_SLOW("the calls ahead of it would keep it waiting for too long"),
    HEAP_SHORT("every thread is busy and the heap is too full to queue more"),
    NO_THREAD("no new thread could be started"),
    SHUT_DOWN("the pool has been shut down");

    private final String explanation;

    Refusal(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }

    /** Internal. A rejection handler that our pools tell the reason. */
    public interface Handler extends RejectedExecutionHandler {
        void refuse(ThreadPoolExecutor pool, Refused refused);

        /** Serves other pools, which some tools build from the parts of ours. */
        @Override
        default void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            PoolLoad load = new PoolLoad(
                    pool.getPoolSize(), pool.getActiveCount(), pool.getQueue().size());
            refuse(pool, new Refused(pool.isShutdown() ? SHUT_DOWN : FULL, load));
        }
    }
}

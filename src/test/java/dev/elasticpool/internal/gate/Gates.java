package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.pool.Pool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Lets tests in other packages wait for a call to reach a pool's gate. */
public final class Gates {
    private Gates() {}

    /** The calls that wait in their lanes. The queue's size also counts those that are yet to be decoded. */
    public static int waiting(ThreadPoolExecutor pool) {
        return Pool.behind(pool).gate().someWaiting(Integer.MAX_VALUE).size();
    }

    /** Those of them that have waited longer than this, on the pool's own clock. */
    public static long waitingOver(int millis, ThreadPoolExecutor executor) {
        Pool pool = Pool.behind(executor);
        return pool.gate().someWaiting(Integer.MAX_VALUE).stream()
                .filter(call -> pool.now() - call.arrivedAt > TimeUnit.MILLISECONDS.toNanos(millis))
                .count();
    }
}

package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.pool.Pool;
import java.util.concurrent.ThreadPoolExecutor;

/** Lets tests in other packages wait for a call to reach a pool's gate. */
public final class Gates {
    private Gates() {}

    /** The calls that wait in their lanes. The queue's size also counts those that are yet to be decoded. */
    public static int waiting(ThreadPoolExecutor pool) {
        return Pool.behind(pool).gate().someWaiting(Integer.MAX_VALUE).size();
    }
}

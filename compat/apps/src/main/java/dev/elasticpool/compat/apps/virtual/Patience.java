package dev.elasticpool.compat.apps.virtual;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits for what must come, where Awaitility is not on the class path. */
final class Patience {
    private Patience() {}

    static void until(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("It never came to be");
            }
            Thread.sleep(10);
        }
    }
}

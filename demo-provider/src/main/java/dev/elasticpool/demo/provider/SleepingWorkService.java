package dev.elasticpool.demo.provider;

import dev.elasticpool.demo.api.WorkService;

/** A handler that blocks and uses no CPU, so that only the pool limits how many calls are served. */
public final class SleepingWorkService implements WorkService {
    @Override
    public String work(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The provider is stopping", e);
        }
        return Thread.currentThread().getName();
    }

    @Override
    public String report(int millis) {
        return work(millis);
    }
}

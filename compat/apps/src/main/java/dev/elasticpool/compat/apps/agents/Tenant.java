package dev.elasticpool.compat.apps.agents;

import com.alibaba.ttl.TransmittableThreadLocal;
import java.util.concurrent.Callable;

/** What the TransmittableThreadLocal agent carries. */
final class Tenant implements Carried {
    private static final ThreadLocal<String> TENANT = new TransmittableThreadLocal<>();

    /** Sets the value and leaves it, as code may that counts on the agent to take it away after the task. */
    static void leave(String value) {
        TENANT.set(value);
    }

    @Override
    public <T> T within(String value, Callable<T> step) throws Exception {
        TENANT.set(value);
        try {
            return step.call();
        } finally {
            TENANT.remove();
        }
    }

    @Override
    public String current() {
        return TENANT.get() == null ? "none" : TENANT.get();
    }
}

package dev.elasticpool.dubbo.report;

import org.apache.dubbo.common.threadpool.event.ThreadPoolExhaustedEvent;
import org.apache.dubbo.common.threadpool.event.ThreadPoolExhaustedListener;
import org.jspecify.annotations.Nullable;

/** Keeps one exhaustion listener's failure from the other listeners, and from the refused caller. */
final class GuardedListener implements ThreadPoolExhaustedListener {
    private final ThreadPoolExhaustedListener listener;
    private final RejectionPolicy policy;

    private GuardedListener(ThreadPoolExhaustedListener listener, RejectionPolicy policy) {
        this.listener = listener;
        this.policy = policy;
    }

    /** Returns the interface, which Dubbo 2.7 lacks, so that verifying a caller loads neither it nor this class. */
    static ThreadPoolExhaustedListener around(ThreadPoolExhaustedListener listener, RejectionPolicy policy) {
        return new GuardedListener(listener, policy);
    }

    @Override
    public void onEvent(ThreadPoolExhaustedEvent event) {
        try {
            listener.onEvent(event);
        } catch (Throwable failure) {
            policy.listenerFailed(failure);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GuardedListener && listener.equals(((GuardedListener) other).listener);
    }

    @Override
    public int hashCode() {
        return listener.hashCode();
    }
}

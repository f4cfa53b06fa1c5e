package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalReason;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Calls rejection handlers, and ends the recursion of one that polls the queue and submits again, as {@code
 * DiscardOldestPolicy} does. That makes no room if nothing waits, or if threads or heap are what is short.
 */
final class DiscardGuard {
    /** Other submitters may take the place that a discard frees, but hardly this often in a row. */
    private static final int MOST_DISCARDS = 16;

    /** The handler's call in progress. It comes back through the executor's own methods, which can pass nothing on. */
    @SuppressWarnings("ThreadLocalUsage") // Each pool has its own calls, and nothing is held between them.
    private final ThreadLocal<@Nullable Call> current = new ThreadLocal<>();

    private static final class Call {
        int discardsBefore;
        boolean polled;
    }

    void queuePolled() {
        Call call = current.get();
        if (call != null) {
            call.polled = true;
        }
    }

    /** Whether this refusal follows a discard, and another would not help. */
    boolean isFutile(Refusal refusal) {
        Call call = current.get();
        if (call == null || !call.polled || refusal.reason == RefusalReason.SHUT_DOWN) {
            return false;
        }
        return refusal.reason != RefusalReason.FULL
                || refusal.load.waiting == 0
                || call.discardsBefore + 1 >= MOST_DISCARDS;
    }

    /** Drops the new task. Only the JDK's policy is known to accept a silent loss. */
    static void giveUp(RejectedExecutionHandler handler, String pool, Refusal refusal) {
        if (!(handler instanceof ThreadPoolExecutor.DiscardOldestPolicy)) {
            throw new RejectedExecutionException("Pool " + pool + " refused a task: " + refusal.reason.explanation());
        }
    }

    void call(RejectedExecutionHandler handler, Runnable task, ThreadPoolExecutor executor) {
        Call outer = current.get();
        Call call = new Call();
        call.discardsBefore = outer != null && outer.polled ? outer.discardsBefore + 1 : 0;
        current.set(call);
        try {
            handler.rejectedExecution(task, executor);
        } finally {
            current.set(outer);
        }
    }
}

package dev.elasticpool.dubbo.call;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.Protection;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.pool.Pool;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.jspecify.annotations.Nullable;

/** Internal. Interrupts the handlers that have outlasted their caller's timeout, where {@code interrupt-late} is set. */
public final class LateInterrupts {
    private static final Logger LOG = LoggerFactory.getLogger(LateInterrupts.class);
    private static final long LOG_NANOS = SECONDS.toNanos(1);

    private final Pool pool;

    /** An interrupt can block, so the keeper must not send it. Nor must the reporter, which a logger can hold up. */
    private final Executor interrupter;

    /** By method, since the last line in the log. */
    private final Map<String, Integer> unlogged = new TreeMap<>();

    public LateInterrupts(Pool pool) {
        this.pool = pool;
        interrupter = new ThreadPoolExecutor(
                0,
                1,
                200,
                MILLISECONDS,
                new SynchronousQueue<>(),
                body -> Platform.SYSTEM.newThread(body, pool.name() + "-interrupter"),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** For the keeper. If a round is still going on, a later check starts the next. */
    public void check(long now) {
        if (pool.threads().stream().anyMatch(task -> lateCallOf(task, now) != null)) {
            interrupter.execute(this::interrupt);
        }
    }

    private @Nullable Call lateCallOf(CurrentTask task, long now) {
        Call call = task.interrupts.interruptible();
        boolean late = call != null && call.method.interruptsLate && call.isLate(now);
        return late && pool.spec().protection == Protection.ON ? call : null;
    }

    private void interrupt() {
        long now = pool.now();
        for (CurrentTask task : pool.threads()) {
            Call late = lateCallOf(task, now);
            if (late != null && task.interrupts.interrupt(late)) {
                late.method.interrupted.incrementAndGet();
                logSoon(late.method.name);
            }
        }
    }

    private synchronized void logSoon(String method) {
        if (!unlogged.isEmpty() || pool.reporter().after(LOG_NANOS, this::log)) {
            unlogged.merge(method, 1, Integer::sum);
        }
    }

    private void log() {
        String counts;
        synchronized (this) {
            counts = UserText.pairs(unlogged);
            unlogged.clear();
        }
        LOG.warn("Pool " + pool.name() + ": interrupted late calls, as interrupt-late asks: " + counts);
    }
}

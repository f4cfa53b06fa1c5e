package dev.elasticpool.dubbo;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Refused;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;
import org.jspecify.annotations.Nullable;

/**
 * Words and logs one pool's refusals as Dubbo does, and dumps its workers' stacks. The submitter is an I/O thread, so it
 * only counts; the log and the dump are written from another thread.
 */
final class RefusalLog {
    /** Dubbo's own category, so that logging set up for its message still applies. */
    private static final Logger LOG = LoggerFactory.getLogger(AbortPolicyWithReport.class);

    final String address;
    final DumpWriter dumps;

    private final String poolName;
    private final EventReporter reporter;
    private final AtomicReference<@Nullable Throwable> listenerFailure = new AtomicReference<>();
    private volatile String lastMessage = "";
    private volatile @Nullable Pool pool;
    private volatile @Nullable OverloadLog overloads;

    RefusalLog(String poolName, URL url, LongSupplier clock) {
        this.poolName = poolName;
        address = UserText.printable(url.getProtocol() + "://" + url.getHost() + ":" + url.getPort());
        dumps = new DumpWriter(url.getPort(), clock);
        reporter = new EventReporter(poolName, this::report);
    }

    /** The pool is built with this log in hand, so it can only come later. */
    void attach(Pool built) {
        overloads = new OverloadLog(built);
        pool = built;
        built.onTermination(reporter::flush);
    }

    /** Counts a refusal for overload, and returns its message. */
    String record(ThreadPoolExecutor executor, Refused refused) {
        long completed = executor.getCompletedTaskCount();
        String message = "Thread pool is EXHAUSTED! Thread Name: " + poolName
                + ", Pool Size: " + refused.load.threads
                + " (active: " + refused.load.running
                + ", core: " + executor.getCorePoolSize()
                + ", max: " + executor.getMaximumPoolSize()
                + ", largest: " + executor.getLargestPoolSize()
                + "), Task: " + (completed + refused.load.tasks())
                + " (completed: " + completed
                + "), Executor status:(isShutdown:false, isTerminated:false, isTerminating:false), in " + address
                + "! Reason: " + refused.reason.explanation() + ".";
        lastMessage = message;
        reporter.count();
        return message;
    }

    long total() {
        return reporter.total();
    }

    /** Logged with the next report. */
    void listenerFailed(Throwable failure) {
        listenerFailure.set(failure);
    }

    /** Adds the counts of a report to the pool's overload, and returns who holds the threads, in words. */
    String noteOverload(long shed, long refused) {
        OverloadLog log = overloads;
        return log == null ? "" : log.note(shed, refused);
    }

    private void report(long count) {
        String holders = noteOverload(0, count);
        LOG.warn(lastMessage + " " + count + " refused since the last report. " + holders);
        Throwable failure = listenerFailure.getAndSet(null);
        if (failure != null) {
            LOG.error("An exhaustion listener of pool " + poolName + " failed", failure);
        }
        Pool dumped = pool;
        if (dumped != null && !dumped.isShutDown()) {
            dumps.writeIfDue(dumped);
        }
    }
}

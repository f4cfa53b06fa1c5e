package dev.elasticpool.overload;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Refusal;
import dev.elasticpool.internal.pool.Refused;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.common.threadpool.event.ThreadPoolExhaustedListener;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Refuses a task as Dubbo's policy does, with its message, listeners and dump. The submitter is an I/O
 * thread, so it only counts, tells the listeners and throws; the log and the dump are written from another thread.
 */
public final class RejectionPolicy extends AbortPolicyWithReport implements Refusal.Handler {
    /** Dubbo's own category, so that logging set up for its message still applies. */
    private static final Logger LOG = LoggerFactory.getLogger(AbortPolicyWithReport.class);

    private final String poolName;
    private final String address;
    private final Reporter reporter;
    private final DumpWriter dumps;
    private final AtomicReference<@Nullable Throwable> listenerFailure = new AtomicReference<>();
    private volatile String lastMessage = "";
    private volatile @Nullable ElasticExecutor ownPool;

    public RejectionPolicy(String poolName, URL url) {
        this(poolName, url, new DumpWriter(url, System::nanoTime));
    }

    RejectionPolicy(String poolName, URL url, DumpWriter dumps) {
        super(poolName, url);
        this.poolName = poolName;
        this.address = UserText.printable(url.getProtocol() + "://" + url.getHost() + ":" + url.getPort());
        this.reporter = new Reporter(poolName, this::report);
        this.dumps = dumps;
    }

    /** Names the pool whose workers are dumped. */
    public void attach(ElasticExecutor pool) {
        ownPool = pool;
        Pool.behind(pool).onTermination(reporter::flush);
    }

    /** Counts the refusals for overload, of any pool that uses this policy. */
    public long refusals() {
        return reporter.total();
    }

    @Override
    public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
        Refusal.Handler.super.rejectedExecution(task, pool);
    }

    @Override
    public void refuse(ThreadPoolExecutor pool, Refused refused) {
        Refusal reason = refused.reason;
        if (reason == Refusal.SHUT_DOWN) {
            throw new RejectedExecutionException(
                    "Pool " + poolName + " in " + address + " refused a task: " + reason.explanation());
        }
        String message = "Thread pool is EXHAUSTED! Thread Name: " + poolName
                + ", Pool Size: " + refused.load.threads
                + " (active: " + refused.load.running
                + ", core: " + pool.getCorePoolSize()
                + ", max: " + pool.getMaximumPoolSize()
                + ", largest: " + pool.getLargestPoolSize()
                + "), Task: " + pool.getTaskCount()
                + " (completed: " + pool.getCompletedTaskCount()
                + "), Executor status:(isShutdown:false, isTerminated:false, isTerminating:false), in " + address
                + "! Reason: " + reason.explanation() + ".";
        lastMessage = message;
        try {
            dispatchThreadPoolExhaustedEvent(message);
        } catch (Throwable failure) {
            listenerFailed(failure); // Dubbo 2.7 keeps its listeners where they cannot be guarded one by one.
        }
        reporter.count();
        throw new Exhausted(message);
    }

    /** Called by the superclass's constructor, so it reads no field. */
    @Override
    public void addThreadPoolExhaustedEventListener(ThreadPoolExhaustedListener listener) {
        super.addThreadPoolExhaustedEventListener(GuardedListener.around(listener, this));
    }

    @Override
    public void removeThreadPoolExhaustedEventListener(ThreadPoolExhaustedListener listener) {
        super.removeThreadPoolExhaustedEventListener(GuardedListener.around(listener, this));
    }

    void listenerFailed(Throwable failure) {
        listenerFailure.set(failure);
    }

    private void report(long count) {
        LOG.warn(lastMessage + " " + count + " refused since the last report.");
        Throwable failure = listenerFailure.getAndSet(null);
        if (failure != null) {
            LOG.error("An exhaustion listener of pool " + poolName + " failed", failure);
        }
        ElasticExecutor pool = ownPool;
        if (pool != null && !pool.isShutdown()) {
            dumps.writeIfDue(pool);
        }
    }

    /** Has no stack trace: it would always be the same, and costs the I/O thread more than the rest of a refusal. */
    private static final class Exhausted extends RejectedExecutionException {
        private static final long serialVersionUID = 1;

        Exhausted(String message) {
            super(message);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}

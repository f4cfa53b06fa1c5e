package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.engine.Platform;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** Internal. Measures calls that run on another pool's threads. Its scheduler has room for all, so none ever waits. */
public final class Observer implements Lookout.Host {
    /** One for each call that has a thread. */
    public final Set<CurrentTask> threads = ConcurrentHashMap.newKeySet();

    public final Lookout lookout;

    private final SchedulerLock lock = new SchedulerLock();
    private final Scheduler scheduler = new Scheduler(System.nanoTime());
    private final BiConsumer<String, Throwable> logFailure;

    /** Its thread ends when there is nothing to look at. */
    private final ScheduledThreadPoolExecutor timer;

    private final AtomicBoolean lookIsDue = new AtomicBoolean();

    public Observer(String name, BiConsumer<String, Throwable> logFailure) {
        this.logFailure = logFailure;
        scheduler.setBounds(Integer.MAX_VALUE, 0, 0);
        scheduler.setWatching(true, 0);
        lookout = new Lookout(lock, scheduler, threads, this, System.nanoTime());
        timer = new ScheduledThreadPoolExecutor(1, body -> Platform.SYSTEM.newThread(body, name + "-observer"));
        timer.setKeepAliveTime(1, SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    /** Notes that the calling thread begins a call. The timeouts are as in {@link Call}. */
    public CurrentTask enter(MethodShare method, String caller, long timeoutNanos, long patienceNanos) {
        long now = System.nanoTime();
        Ticket call = new Observed(method, caller, now);
        call.timeoutNanos = timeoutNanos;
        call.patienceNanos = patienceNanos;
        CurrentTask task = new CurrentTask(false);
        task.begin(now, now);
        task.slot = call;
        lock.lock();
        try {
            scheduler.admit(call, now);
        } finally {
            lock.unlock();
        }
        threads.add(task);
        lookout.startIfNeeded();
        return task;
    }

    /** Notes that a call gives its thread back. One with a pending future must later be {@link #complete completed}. */
    public Call leave(CurrentTask task, boolean pendingFuture) {
        Call call = Objects.requireNonNull(task.slot);
        task.slot = null;
        threads.remove(task);
        long now = System.nanoTime();
        lock.lock();
        try {
            scheduler.release(call, pendingFuture, now);
        } finally {
            lock.unlock();
        }
        return call;
    }

    public void complete(Call call) {
        long now = System.nanoTime();
        lock.lock();
        try {
            scheduler.complete(call, now);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void needsTicks() {
        lookAfter(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A look reports its own failure.
    private void lookAfter(long nanos) {
        if (nanos != Platform.FOREVER && lookIsDue.compareAndSet(false, true)) {
            try {
                timer.schedule(this::look, nanos, NANOSECONDS);
            } catch (OutOfMemoryError noThread) {
                lookIsDue.set(false);
                report("cannot look at its handlers", noThread); // The call must go on.
            }
        }
    }

    private void look() {
        lookIsDue.set(false);
        lookAfter(lookout.lookIfDue(System.nanoTime()));
    }

    @Override
    public void report(String what, Throwable failure) {
        logFailure.accept(what, failure);
    }

    /** It never waits, so nothing of a ticket's is asked of it. */
    private static final class Observed extends Ticket {
        Observed(MethodShare method, String caller, long now) {
            super(method, caller, Priority.NORMAL, now);
        }

        @Override
        protected boolean prepareToWait() {
            return false;
        }

        @Override
        public void run() {}

        @Override
        protected void abandon() {}
    }
}

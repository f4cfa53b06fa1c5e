package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.limit.Look;
import dev.elasticpool.internal.limit.MethodLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Internal. Sees what a pool's handlers are parked on. It stops no thread, and keeps no object that it sees. */
public final class Lookout {
    /** Internal. What looking needs from its owner. */
    public interface Host {
        /** The owner must have it look, or tick, soon. */
        void needsTicks();

        /** Never throws. {@code what} completes "Pool NAME ...". */
        void report(String what, Throwable failure);
    }

    public final Collection<CurrentTask> threads;
    public final PlaceNames names;

    private final SchedulerLock lock;
    private final Scheduler scheduler;
    private final Host host;
    private final CoreWatch coreWatch = new CoreWatch();
    private long lookedAt;

    /** Whether the keeper looks. Written under the lock. */
    private volatile boolean active;

    Lookout(SchedulerLock lock, Scheduler scheduler, Collection<CurrentTask> threads, Host host, long now) {
        this.lock = lock;
        this.scheduler = scheduler;
        this.threads = threads;
        this.host = host;
        lookedAt = now;
        names = new PlaceNames(threads, now);
    }

    /** For a thread whose call has got its slot. */
    void startIfNeeded() {
        if (!active && scheduler.needsLooks()) {
            lock.lock();
            try {
                active = true;
            } finally {
                lock.unlock();
            }
            host.needsTicks();
        }
    }

    /** For the keeper. Returns how long it is until the next look. */
    long lookIfDue(long now) {
        if (!active) {
            return Platform.FOREVER;
        }
        if (now - lookedAt >= MethodLimits.LOOK_NANOS) {
            lookedAt = now;
            try {
                Look look = look(now);
                lock.lock();
                try {
                    scheduler.moveLimits(look, now);
                    active = scheduler.needsLooks();
                } finally {
                    lock.unlock();
                }
                if (look.crowded != Look.NOWHERE) {
                    names.crowded(look.crowded, now);
                }
            } catch (RuntimeException | Error failure) {
                host.report("could not size a method", failure); // Waiting calls must still expire.
            }
        }
        return lookedAt + MethodLimits.LOOK_NANOS - now;
    }

    private Look look(long now) {
        Look look = new Look();
        Map<CurrentTask, Call> runnable = new LinkedHashMap<>();
        List<Call> givingWay = new ArrayList<>();
        for (CurrentTask task : threads) {
            Ticket call = task.slot;
            int place = call == null ? Look.NOWHERE : placeOf(task.thread);
            if (call == null || call != task.slot) {
                continue;
            }
            if (task.givesWay) {
                givingWay.add(call);
            } else if (place == Look.CORES) {
                runnable.put(task, call);
            } else {
                call.show(look, place, now);
            }
        }
        coreWatch.show(runnable, givingWay, look, now);
        return look;
    }

    static int placeOf(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        if (blocker != null) {
            return System.identityHashCode(blocker);
        }
        Thread.State state = thread.getState();
        return state == Thread.State.RUNNABLE
                ? Look.CORES
                : state == Thread.State.BLOCKED ? Look.MONITOR : Look.NOWHERE;
    }

    /** Takes no lock, so that reading never holds up a call. */
    public List<LaneFigures> figures(long now) {
        return scheduler.figures(now);
    }

    /** The most calls that ran at once and ended in time. */
    public int healthyPeak() {
        return scheduler.healthyPeak();
    }
}

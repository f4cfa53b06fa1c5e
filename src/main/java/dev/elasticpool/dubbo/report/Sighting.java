package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.gate.CurrentTask;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One running call, and what its thread was doing when it was seen. Taking these stops no thread. */
final class Sighting {
    final CurrentTask task;
    final Call call;
    final long ageNanos;

    /** It is RUNNABLE outside native code, where a wait for a socket would be. */
    final boolean computes;

    final boolean parked;

    /** The class of what it is parked on, or empty. */
    final String blocker;

    /** What tells its lock or semaphore from others. Empty if it waits for neither. */
    final String lock;

    /** {@code info} is null for a virtual thread. */
    private Sighting(CurrentTask task, Call call, @Nullable ThreadInfo info, long now) {
        this.task = task;
        this.call = call;
        ageNanos = Math.max(0, now - call.startedAt());
        Thread.State state = task.thread.getState(); // The MXBean says RUNNABLE while a monitor changes hands.
        computes = state == Thread.State.RUNNABLE && (info == null || !info.isInNative());
        parked = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
        Object parkedOn = LockSupport.getBlocker(task.thread);
        blocker = classOf(parkedOn);
        if (state == Thread.State.BLOCKED) {
            lock = info == null ? "a monitor" : String.valueOf(info.getLockName());
        } else if (parkedOn instanceof AbstractOwnableSynchronizer && !blocker.contains("Latch")) {
            lock = String.valueOf(System.identityHashCode(parkedOn));
        } else {
            lock = "";
        }
    }

    /** The oldest call is first. */
    static List<Sighting> of(Collection<CurrentTask> threads) {
        List<CurrentTask> busy =
                threads.stream().filter(task -> task.call() != null).collect(Collectors.toList());
        ThreadInfo[] infos = ManagementFactory.getThreadMXBean()
                .getThreadInfo(
                        busy.stream().mapToLong(task -> task.thread.getId()).toArray());
        long now = System.nanoTime();
        List<Sighting> all = new ArrayList<>();
        for (int i = 0; i < infos.length; i++) {
            Call call = busy.get(i).call();
            if (call != null) {
                all.add(new Sighting(busy.get(i), call, infos[i], now));
            }
        }
        all.sort(Comparator.comparingLong(seen -> -seen.ageNanos));
        return all;
    }

    private static String classOf(@Nullable Object parkedOn) {
        return parkedOn == null ? "" : parkedOn.getClass().getName();
    }

    /** If not, a stack that was read since is not of this sighting. The first in a line may have become its holder. */
    boolean isCurrent() {
        return task.call() == call
                && (blocker.isEmpty() || blocker.equals(classOf(LockSupport.getBlocker(task.thread))));
    }

    long threadId() {
        return task.thread.getId();
    }
}

package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.limit.Look;
import dev.elasticpool.internal.limit.MethodLimits;
import dev.elasticpool.internal.limit.Reason;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Internal. Sees what a pool's handlers are parked on. It stops no thread, and keeps no object that it sees. */
public final class Lookout {
    private static final Pattern JDK_CLASS = Pattern.compile("(java|jdk|sun)\\..*");

    /** How far above the JDK's frames a pool's {@code getConnection} is looked for. */
    private static final int LIBRARY_FRAMES = 4;

    private static final int MOST_NAMES = 64;

    /** Of its own accord it reads a stack no more often than this, and only once for a place. */
    private static final long NAMING_NANOS = SECONDS.toNanos(1);

    /** Internal. What looking needs from its owner. */
    public interface Host {
        /** The owner must have it look, or tick, soon. */
        void needsTicks();

        /** Never throws. {@code what} completes "Pool NAME ...". */
        void report(String what, Throwable failure);
    }

    public final Collection<CurrentTask> threads;

    private final Object lock;
    private final Scheduler scheduler;
    private final Host host;
    private final CoreWatch coreWatch = new CoreWatch();
    private long lookedAt;

    /** Whether the keeper looks. Written under the lock. */
    private volatile boolean active;

    /** The places that were last named, oldest first, for when nobody happens to wait there. Its own lock guards it. */
    private final Map<Integer, String> names = new LinkedHashMap<>();

    private long namedAt;

    Lookout(Object lock, Scheduler scheduler, Collection<CurrentTask> threads, Host host, long now) {
        this.lock = lock;
        this.scheduler = scheduler;
        this.threads = threads;
        this.host = host;
        lookedAt = now;
        namedAt = now - NAMING_NANOS;
    }

    /** For a thread whose call has got its slot. */
    void startIfNeeded() {
        if (!active && scheduler.needsLooks()) {
            synchronized (lock) {
                active = true;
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
                synchronized (lock) {
                    scheduler.moveLimits(look, now);
                    active = scheduler.needsLooks();
                }
                if (look.crowded != Look.NOWHERE && now - namedAt >= NAMING_NANOS && knownName(look.crowded) == null) {
                    namedAt = now;
                    learnName(look.crowded);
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
        for (CurrentTask task : threads) {
            Ticket call = task.slot;
            int place = call == null ? Look.NOWHERE : placeOf(task.thread);
            if (call == null || call != task.slot) {
                continue;
            }
            if (place == Look.CORES) {
                runnable.put(task, call);
            } else {
                call.show(look, place, now);
            }
        }
        coreWatch.show(runnable, look, now);
        return look;
    }

    private static int placeOf(Thread thread) {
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

    /** Completes "12 calls wait ...", for a {@link Reason}. It may stop one thread for a moment, to read its stack. */
    public String nameOf(int place) {
        learnName(place);
        String name = knownName(place);
        return name == null ? "for a lock or a pool" : name;
    }

    private @Nullable String knownName(int place) {
        synchronized (names) {
            return place == Look.CORES ? "for a core" : names.get(place);
        }
    }

    private void learnName(int place) {
        for (CurrentTask task : threads) {
            if (place != Look.CORES && task.slot != null && placeOf(task.thread) == place) {
                StackTraceElement[] stack = task.thread.getStackTrace();
                if (placeOf(task.thread) == place) {
                    remember(place, words(stack, place == Look.MONITOR));
                    return;
                }
            }
        }
    }

    private void remember(int place, String name) {
        synchronized (names) {
            names.put(place, name);
            if (names.size() > MOST_NAMES) {
                names.remove(names.keySet().iterator().next());
            }
        }
    }

    private static String words(StackTraceElement[] stack, boolean monitor) {
        List<StackTraceElement> frames = Arrays.stream(stack)
                .filter(frame -> !JDK_CLASS.matcher(frame.getClassName()).matches())
                .limit(LIBRARY_FRAMES)
                .collect(Collectors.toList());
        for (StackTraceElement frame : frames) {
            if (frame.getMethodName().startsWith("getConnection") && !monitor) {
                return "for a connection of " + simpleName(frame);
            }
        }
        return (monitor ? "for a monitor" : "for their turn")
                + (frames.isEmpty()
                        ? ""
                        : " in " + simpleName(frames.get(0)) + "."
                                + UserText.printable(frames.get(0).getMethodName()));
    }

    private static String simpleName(StackTraceElement frame) {
        return UserText.printable(
                frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1));
    }
}

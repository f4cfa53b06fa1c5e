package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.Frames;
import dev.elasticpool.internal.limit.Look;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. Names a place where handlers wait, from the stack of one of them. Reading that stops its thread for a moment. */
public final class PlaceNames {
    private static final int MOST_NAMES = 64;

    /** Unless somebody asks for a name, stacks are read no more often than this, and only once for a place. */
    private static final long NAMING_NANOS = SECONDS.toNanos(1);

    private final Collection<CurrentTask> threads;

    /** The places that were last named, oldest first, for when nobody happens to wait there. Its own lock guards it. */
    private final Map<Integer, String> names = new LinkedHashMap<>();

    private long namedAt;

    PlaceNames(Collection<CurrentTask> threads, long now) {
        this.threads = threads;
        namedAt = now - NAMING_NANOS;
    }

    /** Completes "12 calls wait ...". */
    public String of(int place) {
        learn(place);
        String name = known(place);
        return name == null ? "for a lock or a pool" : name;
    }

    /** For whoever looks. A limit will soon empty the line at this place, and leave no stack to read. */
    void crowded(int place, long now) {
        if (now - namedAt >= NAMING_NANOS && known(place) == null) {
            namedAt = now;
            learn(place);
        }
    }

    private @Nullable String known(int place) {
        synchronized (names) {
            return place == Look.CORES ? "for a core" : names.get(place);
        }
    }

    private void learn(int place) {
        for (CurrentTask task : threads) {
            if (place != Look.CORES && task.slot != null && Lookout.placeOf(task.thread) == place) {
                StackTraceElement[] stack = task.thread.getStackTrace();
                if (stack.length > 0 && Lookout.placeOf(task.thread) == place) {
                    remember(place, words(new Frames(Arrays.asList(stack)), place == Look.MONITOR));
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

    private static String words(Frames frames, boolean monitor) {
        StackTraceElement pool = monitor ? null : frames.borrowing();
        if (pool != null) {
            return "for a connection of " + Frames.simpleClassName(pool);
        }
        return (monitor ? "for a monitor in " : "for their turn in ") + Frames.shortName(frames.top());
    }
}

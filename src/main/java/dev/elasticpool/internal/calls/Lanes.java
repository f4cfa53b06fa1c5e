package dev.elasticpool.internal.calls;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.UserText;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds each call's lane, and keeps the number of idle lanes bounded. */
final class Lanes {
    /** Beyond this many, idle lanes are dropped. The busy ones are bounded by the threads and the queue. */
    static final int MOST = 2048;

    /** Lanes that have been idle for this long are the first to go. */
    private static final long STALE_NANOS = SECONDS.toNanos(10);

    /** By {@link Priority#ordinal}. */
    final Level[] levels = Arrays.stream(Priority.values()).map(Level::new).toArray(Level[]::new);

    final Set<Lane> all = ConcurrentHashMap.newKeySet();

    /** While it is false, there is nobody to keep threads or room for. Neither this nor the next is ever unset. */
    boolean sawSecondCallerOrMethod;

    boolean sawSecondCaller;

    private final CallerNames names;
    private @Nullable Lane firstEver;
    private long callersEver;
    private int purgeAt = MOST;

    Lanes(long now) {
        names = new CallerNames(now);
    }

    @SuppressWarnings("EnumOrdinal") // The order of priorities is their meaning.
    Level level(Priority priority) {
        return levels[priority.ordinal()];
    }

    Lane of(Call call, long now) {
        CallerShare caller = level(call.priority).callers.get(call.callerName);
        Lane lane = caller == null ? null : caller.lanes.get(call.method);
        return lane == null ? add(call, now) : lane;
    }

    private Lane add(Call call, long now) {
        if (all.size() >= purgeAt) {
            purge(now);
        }
        Level level = level(call.priority);
        String name = UserText.label(call.callerName);
        boolean known = name.isEmpty() || Arrays.stream(levels).anyMatch(each -> each.callers.containsKey(name));
        CallerShare caller = level.callers.computeIfAbsent(
                known || names.admits(name, now) ? name : CallerNames.OTHERS,
                key -> new CallerShare(key, level, callersEver++));
        Lane lane = caller.lanes.computeIfAbsent(call.method, method -> new Lane(caller, method, now));
        all.add(lane);
        if (firstEver == null) {
            firstEver = lane;
        }
        sawSecondCaller |= !caller.name.equals(firstEver.caller.name);
        sawSecondCallerOrMethod |= sawSecondCaller || lane.method != firstEver.method;
        return lane;
    }

    private void purge(long now) {
        drop(lane -> lane.isIdle() && now - lane.movedAt > STALE_NANOS);
        if (all.size() > MOST / 2) {
            drop(Lane::isIdle);
        }
        purgeAt = Math.max(MOST, 2 * all.size());
    }

    private void drop(Predicate<Lane> unwanted) {
        for (Iterator<Lane> each = all.iterator(); each.hasNext(); ) {
            Lane lane = each.next();
            if (unwanted.test(lane)) {
                each.remove();
                lane.caller.lanes.remove(lane.method);
                if (lane.caller.lanes.isEmpty()) {
                    lane.caller.level.callers.remove(lane.caller.name);
                }
            }
        }
    }
}

package dev.elasticpool.internal.admission;

import dev.elasticpool.internal.UserText;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds each call's lane, and keeps the number of idle lanes bounded. */
final class Lanes {
    /** Beyond this many, idle lanes are dropped. The busy ones are bounded by the threads and the queue. */
    static final int MOST = 2048;

    /** A new lane takes the place of the one that has been idle the longest, among this many. */
    private static final int MOST_COMPARED = 8;

    /** By {@link Priority#ordinal}. */
    final Level[] levels = Arrays.stream(Priority.values()).map(Level::new).toArray(Level[]::new);

    /** For readers that take no lock. */
    final Set<Lane> all = ConcurrentHashMap.newKeySet();

    /** The waiting lanes, in the order that the policy needs. */
    final Heap<Lane> waiting = new Heap<>();

    final Reserve reserve;

    /** While it is false, there is nobody to keep threads or room for. Neither this nor the next is ever unset. */
    boolean sawSecondCallerOrMethod;

    boolean sawSecondCaller;

    /** All lanes, in the order in which they are looked at for one to drop. */
    private final Queue<Lane> round = new ArrayDeque<>();

    private final CallerNames names;
    private @Nullable Lane firstEver;
    private long callersEver;

    Lanes(long now) {
        names = new CallerNames(now);
        reserve = new Reserve(this, now);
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
        // Twice, so that their number comes down again after a time when all were busy.
        dropOneIfMany();
        dropOneIfMany();
        Level level = level(call.priority);
        String name = UserText.label(call.callerName);
        boolean known = name.isEmpty() || Arrays.stream(levels).anyMatch(each -> each.callers.containsKey(name));
        CallerShare caller = level.callers.computeIfAbsent(
                known || names.admits(name, now) ? name : CallerNames.OTHERS,
                key -> new CallerShare(key, level, callersEver++));
        Lane lane = caller.lanes.computeIfAbsent(call.method, method -> create(caller, method, now));
        if (firstEver == null) {
            firstEver = lane;
        }
        sawSecondCaller |= !caller.name.equals(firstEver.caller.name);
        sawSecondCallerOrMethod |= sawSecondCaller || lane.method != firstEver.method;
        return lane;
    }

    /** Makes room for the lane in every heap that it can join, so that nothing is allocated when it does. */
    private Lane create(CallerShare caller, MethodShare method, long now) {
        Lane lane = new Lane(caller, method, now);
        waiting.ensureCapacity(round.size() + 1);
        caller.turns.ensureCapacity(caller.lanes.size() + 1);
        caller.level.turns.ensureCapacity(caller.level.callers.size());
        method.cap.addLanes(1);
        method.serviceCap.addLanes(1);
        round.add(lane);
        all.add(lane);
        return lane;
    }

    /** Goes round all lanes, of which there must be one. */
    Lane next() {
        Lane lane = round.remove();
        round.add(lane);
        return lane;
    }

    private void dropOneIfMany() {
        Lane oldest = null;
        for (int left = round.size() < MOST ? 0 : MOST_COMPARED; left > 0; left--) {
            Lane lane = round.remove();
            boolean older = lane.isIdle() && (oldest == null || lane.movedAt - oldest.movedAt < 0);
            Lane stays = older ? oldest : lane;
            oldest = older ? lane : oldest;
            if (stays != null) {
                round.add(stays);
            }
        }
        if (oldest != null) {
            drop(oldest);
        }
    }

    private void drop(Lane lane) {
        all.remove(lane);
        reserve.forget(lane);
        lane.method.cap.addLanes(-1);
        lane.method.serviceCap.addLanes(-1);
        lane.caller.lanes.remove(lane.method);
        if (lane.caller.lanes.isEmpty()) {
            lane.caller.level.callers.remove(lane.caller.name);
        }
    }
}

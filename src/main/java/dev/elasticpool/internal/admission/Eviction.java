package dev.elasticpool.internal.admission;

import org.jspecify.annotations.Nullable;

/** Says who gives way in a full room, with fair shares. */
final class Eviction {
    /** Calls that cannot be made to give way leave one place, and one byte, in this many to others. */
    private static final int KEPT_ONE_IN = 8;

    /** How many lanes, and how many calls of the heaviest, one search looks at. */
    private static final int MOST_COMPARED = 8;

    private final Lanes lanes;
    private final WaitingRoom room;

    /** For each level, the heaviest lane that searches have seen, by calls and by bytes. */
    private final @Nullable Lane[] mostCalls = new Lane[Priority.values().length];

    private final @Nullable Lane[] mostBytes = new Lane[Priority.values().length];

    Eviction(Lanes lanes, WaitingRoom room) {
        this.lanes = lanes;
        this.room = room;
    }

    /** Whether the last of the room is kept from a call, since nothing could take it back for a quieter lane. */
    boolean keepsRoomFrom(Call call) {
        if (call.sheddable || !lanes.sawSecondCallerOrMethod) {
            return false;
        }
        Lane lane = call.lane();
        // What sheddable calls hold can be taken back, so it counts as free.
        int places = room.mostCalls - (room.places - room.sheddablePlaces);
        long freeBytes = room.mostBytes - (room.bytes - room.sheddableBytes) - call.bytes;
        return (places <= Math.max(1, room.mostCalls / KEPT_ONE_IN) && lane.waiting >= places)
                || (freeBytes <= room.mostBytes / KEPT_ONE_IN && lane.waiting > 0 && lane.waitingBytes >= freeBytes);
    }

    @Nullable
    Call victimFor(Call newcomer) {
        if (room.sheddablePlaces == 0 || keepsRoomFrom(newcomer)) {
            return null;
        }
        boolean byBytes = room.places < room.mostCalls;
        @Nullable Lane[] heaviest = byBytes ? mostBytes : mostCalls;
        // The lane that fills the room is the likeliest to find it full, so it is seen at once.
        weigh(newcomer.lane(), heaviest, byBytes);
        for (int left = Math.min(MOST_COMPARED, room.lanes()); left > 0; left--) {
            weigh(room.nextLane(), heaviest, byBytes);
        }
        for (int level = heaviest.length - 1; level >= 0; level--) {
            Lane lane = heaviest[level];
            if (lane != null && lane.sheddable > 0 && givesWay(lane, newcomer, byBytes)) {
                return newestSheddable(lane);
            }
        }
        return null;
    }

    private static void weigh(Lane lane, @Nullable Lane[] heaviest, boolean byBytes) {
        Lane known = heaviest[lane.caller.level.index];
        if (lane.sheddable > 0 && (known == null || known.sheddable == 0 || lead(lane, known, byBytes) > 0)) {
            heaviest[lane.caller.level.index] = lane;
        }
    }

    /** Within a priority the heavier gives way, and else the lower. But normal calls keep their part from critical ones. */
    private boolean givesWay(Lane lane, Call newcomer, boolean byBytes) {
        Priority priority = lane.caller.level.priority;
        if (priority == newcomer.priority) {
            return lead(lane, newcomer.lane(), byBytes) > (byBytes ? newcomer.bytes : 1);
        }
        if (priority == Priority.NORMAL && newcomer.priority == Priority.CRITICAL) {
            return !normalIsShort(1, byBytes);
        }
        if (priority == Priority.CRITICAL && newcomer.priority == Priority.NORMAL) {
            return normalIsShort(0, byBytes);
        }
        return priority == Priority.LOW;
    }

    /** Whether normal calls have less than their part: of the bytes, or of the places once they have lost so many. */
    private boolean normalIsShort(int lostPlaces, boolean byBytes) {
        Level normal = lanes.level(Priority.NORMAL);
        return byBytes
                ? normal.waitingBytes * Level.NORMAL_KEEPS_ONE_IN < room.mostBytes
                : (long) (normal.waiting - lostPlaces) * Level.NORMAL_KEEPS_ONE_IN < room.mostCalls;
    }

    private static @Nullable Call newestSheddable(Lane lane) {
        Call call = lane.waitingCalls.last;
        for (int left = MOST_COMPARED; call != null && left > 0; left--) {
            if (call.sheddable) {
                return call;
            }
            call = call.previous;
        }
        return null;
    }

    /** By how much a lane's caller is heavier than another's, or for one caller, by how much the lane is. */
    private static long lead(Lane lane, Lane other, boolean byBytes) {
        return lane.caller == other.caller
                ? weight(lane, byBytes) - weight(other, byBytes)
                : weight(lane.caller, byBytes) - weight(other.caller, byBytes);
    }

    private static long weight(Share share, boolean byBytes) {
        return byBytes ? share.waitingBytes : (long) share.waiting + share.running;
    }
}

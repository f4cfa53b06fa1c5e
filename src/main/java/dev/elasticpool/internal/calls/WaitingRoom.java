package dev.elasticpool.internal.calls;

import static dev.elasticpool.internal.calls.Level.NORMAL_KEEPS_ONE_IN;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Holds the calls that wait, within a number and a size, and says who must give way when it is full. */
final class WaitingRoom {
    /** Calls that cannot be made to give way leave one place, and one byte, in this many to others. */
    private static final int KEPT_ONE_IN = 8;

    int mostCalls;
    long mostBytes;
    int calls;
    long bytes;

    private final Lanes lanes;

    /** The calls that may be shed, the first to expire first. */
    private final NavigableSet<Call> byExpiry = new TreeSet<>((a, b) ->
            a.expiresAt == b.expiresAt ? Long.compare(a.sequence, b.sequence) : Long.signum(a.expiresAt - b.expiresAt));

    private long sheddableBytes;
    private long arrivals;

    WaitingRoom(Lanes lanes) {
        this.lanes = lanes;
    }

    void add(Call call) {
        call.sequence = arrivals++;
        call.lane().enqueue(call);
        calls++;
        bytes += call.bytes;
        if (call.sheddable) {
            byExpiry.add(call);
            sheddableBytes += call.bytes;
        }
    }

    void remove(Call call) {
        call.lane().dequeue(call);
        calls--;
        bytes -= call.bytes;
        if (call.sheddable) {
            byExpiry.remove(call);
            sheddableBytes -= call.bytes;
        }
    }

    @Nullable
    Call firstExpired(long now) {
        return byExpiry.isEmpty() || byExpiry.first().expiresAt - now > 0 ? null : byExpiry.first();
    }

    /** The waiting calls, lane by lane. */
    List<Call> snapshot() {
        List<Call> all = new ArrayList<>(calls);
        for (Level level : lanes.levels) {
            for (Lane lane : level.waitingLanes) {
                for (Call call = lane.waitingCalls.first; call != null; call = call.next) {
                    all.add(call);
                }
            }
        }
        return all;
    }

    /** One call always has the bytes that it needs, however large it is. One that comes back was accepted before. */
    boolean hasRoomFor(Call call) {
        return call.state == Call.State.RETURNED
                || (calls < mostCalls && (calls == 0 || bytes + call.bytes <= mostBytes));
    }

    /** Whether the last of the room is kept from a call, since nothing could take it back for a quieter lane. */
    boolean isKeptFrom(Call call) {
        if (call.sheddable || !lanes.sawSecondCallerOrMethod || call.state == Call.State.RETURNED) {
            return false;
        }
        Lane lane = call.lane();
        // What sheddable calls hold can be taken back, so it counts as free.
        int places = mostCalls - (calls - byExpiry.size());
        long freeBytes = mostBytes - (bytes - sheddableBytes) - call.bytes;
        return (places <= Math.max(1, mostCalls / KEPT_ONE_IN) && lane.waiting >= places)
                || (freeBytes <= mostBytes / KEPT_ONE_IN && lane.waiting > 0 && lane.waitingBytes >= freeBytes);
    }

    /** The call that gives way to a newcomer, or null if the newcomer is the one to. */
    @Nullable
    Call victimFor(Call newcomer) {
        if (isKeptFrom(newcomer)) {
            return null;
        }
        boolean byBytes = calls < mostCalls;
        for (int i = lanes.levels.length - 1; i >= 0; i--) {
            Lane lane = heaviest(lanes.levels[i], byBytes);
            if (lane != null && givesWay(lane, newcomer, byBytes)) {
                return newestSheddable(lane);
            }
        }
        return null;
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
                ? normal.waitingBytes * NORMAL_KEEPS_ONE_IN < mostBytes
                : (long) (normal.waiting - lostPlaces) * NORMAL_KEEPS_ONE_IN < mostCalls;
    }

    private static @Nullable Call newestSheddable(Lane lane) {
        Call call = lane.waitingCalls.last;
        while (call != null && !call.sheddable) {
            call = call.previous;
        }
        return call;
    }

    private static @Nullable Lane heaviest(Level level, boolean byBytes) {
        Lane heaviest = null;
        for (Lane lane : level.waitingLanes) {
            if (lane.sheddable > 0 && (heaviest == null || lead(lane, heaviest, byBytes) > 0)) {
                heaviest = lane;
            }
        }
        return heaviest;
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

package dev.elasticpool.internal.admission;

import java.util.ArrayList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the calls that wait, within a number and a size. */
final class WaitingRoom {
    int mostCalls;
    long mostBytes;

    /** The places that are taken. A continuation takes none. */
    int places;

    long bytes;

    /** The part of those two that sheddable calls hold. */
    int sheddablePlaces;

    long sheddableBytes;

    /** All the calls, with the sheddable ones first, by when they expire. */
    private final Heap<Call> byExpiry = new Heap<>();

    /** The lanes that have calls here, in no order. */
    private final ArrayList<Lane> lanes = new ArrayList<>();

    private long arrivals;
    private int laneCursor;
    private int callCursor;

    int calls() {
        return byExpiry.size();
    }

    int lanes() {
        return lanes.size();
    }

    /** One call always has the bytes that it needs, however large it is. */
    boolean hasRoomFor(Call call) {
        return places < mostCalls && (places == 0 || bytes + call.bytes <= mostBytes);
    }

    /** If it runs out of memory, nothing has changed. */
    void add(Call call) {
        Heap.Entry<Call> entry = new Heap.Entry<>(call);
        byExpiry.ensureCapacity(calls() + 1);
        Lane lane = call.lane();
        if (lane.waiting == 0) {
            lane.placeInRoom = lanes.size();
            lanes.add(lane);
        }
        call.sequence = arrivals++;
        call.byExpiry = entry;
        byExpiry.put(entry, call.sheddable ? 0 : 1, call.expiresAt, call.sequence);
        lane.enqueue(call);
        count(call, 1);
    }

    void remove(Call call) {
        Objects.requireNonNull(call.byExpiry).remove();
        Lane lane = call.lane();
        lane.dequeue(call);
        count(call, -1);
        if (lane.waiting == 0) {
            Lane last = lanes.remove(lanes.size() - 1);
            if (last != lane) {
                last.placeInRoom = lane.placeInRoom;
                lanes.set(lane.placeInRoom, last);
            }
        }
    }

    private void count(Call call, int sign) {
        places += call.continuation ? 0 : sign;
        bytes += sign * call.bytes;
        if (call.sheddable) {
            sheddablePlaces += sign;
            sheddableBytes += sign * call.bytes;
        }
    }

    /** The first to expire, if any call can. */
    @Nullable
    Call first() {
        return byExpiry.first();
    }

    /** Goes round the lanes, of which there must be one, so that a few looks at a time reach them all. */
    Lane nextLane() {
        laneCursor = (laneCursor + 1) % lanes.size();
        return lanes.get(laneCursor);
    }

    /** The same for the calls. One that moves meanwhile can be missed for a round. */
    Call nextCall() {
        callCursor = (callCursor + 1) % calls();
        return byExpiry.get(callCursor);
    }
}

package dev.elasticpool.internal.admission;

import org.jspecify.annotations.Nullable;

/** {@code fair-share=false}: all lanes are one queue. Nothing is kept back, and nobody gives way. */
final class ArrivalOrder implements Policy {
    private final WaitingRoom room;
    private final LateRule lateRule = new LateRule();

    /** The waiting lanes, by the arrival of their oldest call. */
    private final Heap<Lane> lanes;

    private int running;

    ArrivalOrder(Lanes all, WaitingRoom room) {
        this.room = room;
        lanes = all.waiting;
    }

    @Override
    public void changed(Lane lane, long now) {
        Call oldest = lane.waitingCalls.first;
        if (oldest == null) {
            forget(lane);
        } else {
            lanes.put(lane.waits, 0, oldest.arrivedAt, oldest.sequence);
        }
    }

    @Override
    public void forget(Lane lane) {
        lane.waits.remove();
    }

    @Override
    public boolean mayStart(Call call, int free, int threads, long now) {
        Lane first = lanes.first();
        return first == null || call.arrivedAt - first.oldestWaiting().arrivedAt <= 0;
    }

    @Override
    public @Nullable Lane next(int free, int threads, long now) {
        running = threads - free;
        return lanes.first();
    }

    @Override
    public boolean isLate(Call call, long leastRunNanos, long now) {
        return lateRule.sheds(call, leastRunNanos, room.calls(), running + 1, now);
    }

    @Override
    public void started(Call call) {}

    @Override
    public void finished(Call call, long now) {
        lateRule.served(now - call.startedAt);
    }

    @Override
    public @Nullable Call victimFor(Call newcomer) {
        return null;
    }

    @Override
    public boolean keepsRoomFrom(Call newcomer) {
        return false;
    }
}

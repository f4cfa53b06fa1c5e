package dev.elasticpool.internal.gate;

import java.util.Collections;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * On a pool of one thread, people rely on order. But the spare threads decode side by side, so a call must not start
 * while a request that came before it is still being decoded. Guarded by the gate's lock.
 */
final class DecodingOrder {
    private final Queue<Arrival> undecoded = new PriorityQueue<>((a, b) -> Long.signum(a.beganAt - b.beganAt));

    /**
     * Triple submits one task for a request's headers, and the same one again for its body. The first time counts. On JDK 21
     * a weak map can park, and the monitor keeps a virtual thread that holds the gate's lock on its carrier.
     */
    private final Map<Runnable, Long> firstSeenAt = Collections.synchronizedMap(new WeakHashMap<>());

    private long latest;

    DecodingOrder(long now) {
        latest = now;
    }

    void add(Arrival arrival, Transport.Origin origin, long now) {
        latest = now - latest > 0 ? now : latest + 1; // No two may tie.
        Long before = origin == Transport.Origin.MUST_DECODE ? firstSeenAt.putIfAbsent(arrival.original, latest) : null;
        arrival.beganAt = before == null ? latest : before;
        undecoded.add(arrival);
        arrival.ordered = true;
    }

    /** The earliest request that has yet to be decoded, if any. */
    @Nullable
    Arrival first() {
        Arrival first = undecoded.peek();
        while (first != null && !first.undecoded) {
            undecoded.remove();
            first = undecoded.peek();
        }
        return first;
    }
}

package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Refusal;
import dev.elasticpool.internal.engine.RefusalReason;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Internal. Takes the tasks that are submitted to a pool with a {@link Gate}, and sends each on its way. */
public final class Intake {
    /** Beyond threads + queues, the transport's tasks that may wait to be decoded. They do so only for want of a core. */
    public static final int MOST_UNDECODED = 1000;

    public final Transport transport;

    private final Gate gate;
    private final Engine engine;
    private final Platform platform;
    private final AtomicInteger undecoded = new AtomicInteger();

    Intake(Gate gate, Transport transport, Platform platform) {
        this.gate = gate;
        this.transport = transport;
        this.platform = platform;
        engine = gate.engine;
    }

    // The application's tasks

    /** Accepts a task that is not the transport's and returns null, or returns why not. */
    public @Nullable RefusalReason submit(Runnable task) {
        return admit(gate.tasks.forPlain(task, platform.nanoTime()));
    }

    /** For a task that the engine accepted before the pool had a gate. */
    void readmit(Runnable task, long submittedAt) {
        TaskTicket ticket = gate.tasks.forPlain(task, submittedAt);
        ticket.continuation = true;
        place(ticket);
    }

    private @Nullable RefusalReason admit(TaskTicket ticket) {
        RefusalReason reason = RefusalReason.SHUT_DOWN;
        if (engine.holdUnlessShutDown()) {
            try {
                reason = place(ticket);
            } finally {
                engine.letGo();
            }
        }
        // If a stop has taken the task meanwhile, it has been handed back, and so was accepted.
        return reason != null && gate.tasks.take(ticket) ? reason : null;
    }

    private @Nullable RefusalReason place(TaskTicket ticket) {
        Call.State state = gate.offer(ticket, null, false);
        if (state == Call.State.RUNNING) {
            gate.handOver.start(ticket);
        }
        return state == Call.State.REFUSED
                ? RefusalReason.FULL
                : state == Call.State.WITHDRAWN ? RefusalReason.SHUT_DOWN : null;
    }

    // The transport's tasks

    /** Accepts a task of the transport's and returns null, or returns why not. Agents have {@code wrapped} it. */
    public @Nullable RefusalReason submit(
            Runnable original, Runnable wrapped, Transport.Origin origin, boolean heapShort) {
        TaskTicket messages = gate.tasks.forStream(original, wrapped, platform);
        if (messages != null) {
            return admit(messages);
        }
        if (heapShort) {
            return RefusalReason.HEAP_SHORT;
        }
        if (origin == Transport.Origin.ANSWERS_REFUSALS && refusesAnyCall()) {
            return Counts.isShutDown(engine.counts()) ? RefusalReason.SHUT_DOWN : RefusalReason.FULL;
        }
        Arrival arrival = new Arrival(original, wrapped);
        undecoded.incrementAndGet();
        RefusalReason reason = RefusalReason.NO_THREAD;
        try {
            PoolSpec spec = engine.spec();
            if (spec.threads == 1 && spec.queues != 0) {
                gate.keepOrder(arrival, origin);
            }
            reason = engine.submit(arrival);
            return reason;
        } finally {
            if (reason != null) {
                ended(arrival);
            }
        }
    }

    /** In arrival order, a full pool has the same answer for every call, and so need not decode it. */
    private boolean refusesAnyCall() {
        if (gate.isFair() || !isFull()) {
            return false;
        }
        gate.lock.lock();
        try {
            return isFull();
        } finally {
            gate.lock.unlock();
        }
    }

    private boolean isFull() {
        return (long) undecoded.get() + gate.held() >= engine.spec().capacity();
    }

    /** Has a task that the pool could not take decoded even so, for its caller to be told. False if it cannot be. */
    public boolean refuseOnceDecoded(Runnable original, Runnable wrapped, Refusal refusal) {
        Arrival arrival = new Arrival(original, wrapped);
        arrival.refusal = refusal;
        arrival.undecoded = false;
        if (!engine.holdUnlessShutDown()) {
            return false;
        }
        try {
            return gate.handOver.toAnswerers(arrival);
        } finally {
            engine.letGo();
        }
    }

    void decode(Arrival arrival, CurrentTask current) {
        current.arrival = arrival;
        if (arrival.ordered) {
            current.submittedAt = arrival.beganAt;
        }
        try {
            arrival.run();
        } finally {
            ended(arrival);
        }
    }

    /** For an arrival that may have brought no call. */
    private void ended(Arrival arrival) {
        if (arrival.ordered && arrival.undecoded) {
            gate.step(now -> gate.moveOrderOn(arrival, now));
        } else {
            decoded(arrival);
        }
    }

    void decoded(Arrival arrival) {
        if (arrival.undecoded) {
            arrival.undecoded = false;
            undecoded.decrementAndGet();
        }
    }
}

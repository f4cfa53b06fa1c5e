package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.Platform;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Finds a thread for each call that has waited and got its outcome, and keeps the pool alive until it has. */
final class HandOver {
    /*
     * A call is owed while it waits, and until it has been handed over or answered. What always holds:
     *
     * 1. If a hand-over fails, the call goes back among the scheduler's decided ones, for the next step or tick.
     * 2. While any call is owed, the engine's load includes one task for them all, so a pool that is shut down does not
     *    end before they have run. It is only added by a thread that has a count of its own in the load.
     * 3. While any call is owed, the keeper ticks: one side writes the count and then reads the flag, and the keeper
     *    clears the flag and then reads the count.
     */

    final Answerers answerers;

    private final Gate gate;
    private final Engine engine;
    private final GateHost host;
    private final AtomicInteger owed = new AtomicInteger();
    private volatile boolean ticking;

    HandOver(Gate gate, Engine engine, TaskRunner runner, GateHost host, Platform platform) {
        this.gate = gate;
        this.engine = engine;
        this.host = host;
        answerers = new Answerers(host, runner, platform, this::settleOne);
    }

    /** Hands over a list of decided calls. {@code taker} is a thread that has just given its slot back. */
    void all(@Nullable Call first, @Nullable CurrentTask taker) {
        for (Call next = first; next != null; ) {
            Ticket call = (Ticket) next;
            next = call.nextDecided;
            call.nextDecided = null;
            try {
                one(call, taker);
            } catch (RuntimeException | Error failure) {
                gate.decideAgain(call);
                keepTicking();
                host.report("could not resume a call, and will try again", failure);
            }
        }
    }

    /** If this throws, nothing has happened. */
    private void one(Ticket call, @Nullable CurrentTask taker) {
        Call.State state = call.state();
        if (call.decided != null) {
            call.decided.countDown();
        } else if (state == Call.State.WITHDRAWN) {
            gate.abandon(call);
        } else if (state != Call.State.RUNNING) {
            if (state == Call.State.REFUSED) {
                call.refuseFor(gate.refusalOf(call));
            }
            if (answerers.engine.submit(call) == null) {
                return; // It is owed until it has been answered.
            }
            toWorker(call);
        } else if (taker != null && taker.next == null) {
            taker.next = call;
        } else {
            toWorker(call);
        }
        settleOne();
    }

    private void toWorker(Ticket call) {
        if (!engine.submitOwed(call)) {
            gate.abandon(call);
        }
    }

    /** For a ticket that got a slot without waiting, and has no thread yet. */
    void start(Ticket call) {
        owe();
        all(call, null);
    }

    /** Has the answerers run a task of the transport's. False if they have no room or no thread for it. */
    boolean toAnswerers(Arrival arrival) {
        owe();
        boolean taken = false;
        try {
            taken = answerers.engine.submit(arrival) == null;
            return taken;
        } finally {
            if (!taken) {
                settleOne();
            }
        }
    }

    void owe() {
        if (owed.getAndIncrement() == 0) {
            engine.hold();
        }
    }

    void settleOne() {
        if (owed.decrementAndGet() == 0) {
            engine.letGo();
        }
    }

    boolean owesAny() {
        return owed.get() > 0;
    }

    void keepTicking() {
        if (!ticking && owesAny()) {
            ticking = true;
            host.needsTicks();
        }
    }

    /** For the keeper, which may sleep after a false until it is told that ticks are needed. */
    boolean needsTick() {
        if (!owesAny()) {
            ticking = false;
            if (!owesAny()) {
                return false;
            }
            ticking = true;
        }
        return true;
    }
}

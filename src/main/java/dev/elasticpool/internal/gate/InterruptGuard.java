package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Internal. Interrupts the handler that one thread runs, so that the interrupt never reaches the thread's next call. */
public final class InterruptGuard {
    /*
     * Whoever takes the call out of the field decides. If the worker does, as it leaves, nobody interrupts. If the
     * interrupter does, it holds this object's lock until the interrupt is delivered, and the worker waits for that lock
     * before it clears its flag and goes on.
     */

    private static final AtomicReferenceFieldUpdater<InterruptGuard, Call> CALL =
            AtomicReferenceFieldUpdater.newUpdater(InterruptGuard.class, Call.class, "call");

    private final Thread thread;
    private volatile @Nullable Call call;

    InterruptGuard(Thread thread) {
        this.thread = thread;
    }

    /** On its thread, just before the handler. */
    public void enter(Call entering) {
        CALL.lazySet(this, entering);
    }

    /** On its thread, after each {@link #enter}. */
    public void leave() {
        if (CALL.getAndSet(this, null) == null) {
            synchronized (this) {
                Thread.interrupted();
            }
        }
    }

    /** Null between handlers, and for one that has been interrupted. */
    public @Nullable Call interruptible() {
        return call;
    }

    /** Interrupts the thread if it is still in this call, at most once. It can block, since that may close a channel. */
    public synchronized boolean interrupt(Call late) {
        boolean inside = CALL.compareAndSet(this, late, null);
        if (inside) {
            thread.interrupt();
        }
        return inside;
    }
}

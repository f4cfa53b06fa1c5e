package dev.elasticpool.internal.engine;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Internal. A moment in which busy virtual workers start no handler, so that the JDK's scheduler looks at its other queues. */
public final class CarrierPause {
    /*
     * A carrier stays with one of the scheduler's queues until that is empty, and a thread that yields goes back into
     * it. So workers that compute and yield keep it for good from threads that a timer, a socket or an I/O thread woke.
     *
     * The worker that finds a pause due leads it, by a short sleep. Others that come meanwhile park, and so leave the
     * queues. The leader's timer is itself in another queue, so the pause lasts until a carrier has looked elsewhere.
     */

    private static final long SLEEP_NANOS = MICROSECONDS.toNanos(50);

    /** About how long a woken handler waits, beyond the handlers that are computing. */
    private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(5);

    /** Each worker that parked puts off the next pause by many times what parking cost it. */
    private static final long INTERVAL_NANOS_PER_WORKER = MICROSECONDS.toNanos(50);

    /** A worker that is pinned holds its carrier as it waits, and the leader may need just that one. */
    private static final long LONGEST_WAIT_NANOS = MILLISECONDS.toNanos(100);

    /** One for all pools, as the carriers are. */
    private static final AtomicReference<CarrierPause> LATEST = new AtomicReference<>(new CarrierPause(true));

    private final Queue<Thread> parked = new ConcurrentLinkedQueue<>();
    private volatile long nextAt = System.nanoTime();
    private volatile boolean over;

    private CarrierPause(boolean over) {
        this.over = over;
    }

    /** Leads a pause if one is due, or waits out those that others lead. An interrupt ends the wait, and stays set. */
    public static void observe() {
        while (true) {
            CarrierPause latest = Objects.requireNonNull(LATEST.get());
            if (!latest.over) {
                latest.parked.add(Thread.currentThread());
                if (!latest.awaitEnd(LONGEST_WAIT_NANOS)) {
                    return;
                }
            } else if (System.nanoTime() - latest.nextAt < 0) {
                return;
            } else {
                CarrierPause next = new CarrierPause(false);
                if (LATEST.compareAndSet(latest, next)) {
                    next.lead();
                    return;
                }
            }
        }
    }

    private void lead() {
        try {
            awaitEnd(SLEEP_NANOS);
        } finally {
            nextAt = System.nanoTime() + INTERVAL_NANOS + parked.size() * INTERVAL_NANOS_PER_WORKER;
            over = true; // First: a worker adds itself and then reads this.
            for (Thread worker = parked.poll(); worker != null; worker = parked.poll()) {
                LockSupport.unpark(worker);
            }
        }
    }

    private boolean awaitEnd(long nanos) {
        long deadline = System.nanoTime() + nanos;
        for (long left = nanos; left > 0 && !over; left = deadline - System.nanoTime()) {
            if (Thread.currentThread().isInterrupted()) {
                break;
            }
            LockSupport.parkNanos(this, left);
        }
        return over;
    }
}

package dev.elasticpool.internal.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.internal.engine.Platform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A platform whose clock moves only when told to, and which can hold a thread at any of its calls. It knows when every
 * thread has come to rest, so a test can also assert that something did not happen.
 */
public final class Stage implements Platform {
    /** Long enough for a loaded machine. Only a failing test waits for it. */
    public static final long PATIENCE_SECONDS = 30;

    /** Close to the end of the range, so that every test that moves the clock also wraps it. */
    private static final long ORIGIN = Long.MAX_VALUE - 1_000;

    /** Where a thread can be held: before it reads the clock, yields, parks or unparks another, and after the last two. */
    public enum Point {
        CLOCK,
        YIELD,
        PARK,
        RESUME,
        UNPARK,
        UNPARKED
    }

    private record Trap(Point point, Predicate<Thread> catches, Runnable action) {}

    private final class Actor {
        final Condition released = lock.newCondition();
        boolean parked;
        boolean permit;
        long lastReading;
        long deadline;
        Gate heldAt;
        int parks;
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition rested = lock.newCondition();
    private final Map<Thread, Actor> actors = new LinkedHashMap<>();
    private final List<Trap> traps = new ArrayList<>();
    private final List<Gate> gates = new ArrayList<>();
    private long elapsed;

    /** Whether {@link #newThread} fails as it does at the system's limit on threads. */
    public volatile boolean outOfThreads;

    /** Holds whoever runs it until it is opened. An interrupt is kept, and does not end the wait. */
    public final class Gate implements Runnable {
        private final List<Thread> arrived = new CopyOnWriteArrayList<>();
        private final AtomicInteger interrupted = new AtomicInteger();
        private boolean open;

        @Override
        public void run() {
            locked(() -> {
                Actor actor = actor(Thread.currentThread());
                arrived.add(Thread.currentThread());
                while (!open) {
                    actor.heldAt = this;
                    rested.signalAll();
                    actor.released.awaitUninterruptibly();
                }
            });
            if (Thread.currentThread().isInterrupted()) {
                interrupted.incrementAndGet();
            }
        }

        public void open() {
            locked(() -> {
                open = true;
                actors.values().stream().filter(actor -> actor.heldAt == this).forEach(actor -> {
                    actor.heldAt = null;
                    actor.released.signal();
                });
            });
        }

        public int arrivals() {
            return arrived.size();
        }

        public int interrupts() {
            return interrupted.get();
        }

        /** Waits for that many threads, and returns the last of them. */
        public Thread awaitArrivals(int count) {
            awaitUntil(() -> arrived.size() >= count, count + " threads at a gate");
            return arrived.get(count - 1);
        }
    }

    public Gate gate() {
        Gate gate = new Gate();
        locked(() -> gates.add(gate));
        return gate;
    }

    /** Holds the next matching thread that comes to the point, and no later one. */
    public Gate trap(Point point, Predicate<Thread> catches) {
        Gate gate = gate();
        locked(() -> traps.add(new Trap(point, catches, gate)));
        return gate;
    }

    /** Has the next matching thread that comes to the point run out of memory there. */
    public void failOnce(Point point, Predicate<Thread> catches) {
        locked(() -> traps.add(new Trap(point, catches, () -> {
            throw new OutOfMemoryError("Java heap space");
        })));
    }

    public void openAll() {
        locked(() -> {
            traps.clear();
            gates.forEach(Gate::open);
        });
    }

    /** Makes {@link #settle} wait for this thread too. */
    public void enlist(Thread thread) {
        locked(() -> actor(thread));
    }

    /** Returns once every other thread is parked, held at a gate, or gone. */
    public void settle() {
        awaitUntil(
                () -> actors.entrySet().stream()
                        .allMatch(entry -> entry.getValue().parked
                                || entry.getValue().heldAt != null
                                || entry.getKey() == Thread.currentThread()
                                || !entry.getKey().isAlive()),
                "every thread to rest");
    }

    /** Lets the threads come to rest, moves the clock, and lets them come to rest again. */
    public void advance(Duration time) {
        settle();
        locked(() -> {
            elapsed += time.toNanos();
            actors.values().stream()
                    .filter(actor -> actor.parked && actor.deadline <= elapsed)
                    .forEach(this::release);
        });
        settle();
    }

    /** How many parked threads have set a time-out. */
    public int timers() {
        return sum(actor -> actor.parked && actor.deadline != FOREVER ? 1 : 0);
    }

    /** How often any thread has parked so far. */
    public int parks() {
        return sum(actor -> actor.parks);
    }

    @Override
    public long nanoTime() {
        pass(Point.CLOCK);
        lock.lock();
        try {
            actor(Thread.currentThread()).lastReading = elapsed;
            return ORIGIN + elapsed;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void park(long nanos) {
        pass(Point.PARK);
        locked(() -> {
            Actor actor = actor(Thread.currentThread());
            actor.parks++;
            // From the reading that the wait was worked out from, in case the thread was held since.
            long from = actor.lastReading;
            actor.deadline = nanos == FOREVER ? FOREVER : from + Math.min(nanos, FOREVER - 1 - from);
            actor.parked = !actor.permit && actor.deadline > elapsed;
            actor.permit = false;
            rested.signalAll();
            try {
                while (actor.parked) {
                    actor.released.await();
                }
            } catch (InterruptedException interrupt) {
                actor.parked = false;
                Thread.currentThread().interrupt();
            }
            actor.lastReading = elapsed;
        });
        pass(Point.RESUME);
    }

    @Override
    public void yieldWhile(BooleanSupplier idle, long nanos) {
        pass(Point.YIELD);
    }

    @Override
    public void unpark(Thread thread) {
        pass(Point.UNPARK);
        locked(() -> {
            Actor actor = actor(thread);
            actor.permit = !actor.parked;
            release(actor);
        });
        pass(Point.UNPARKED);
    }

    @Override
    public Thread newThread(Runnable body, String name) {
        if (outOfThreads) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        Thread thread = Platform.super.newThread(body, name);
        enlist(thread);
        return thread;
    }

    private void release(Actor actor) {
        actor.parked = false;
        actor.released.signal();
    }

    private void pass(Point point) {
        locked(() -> traps.stream()
                .filter(trap -> trap.point() == point && trap.catches().test(Thread.currentThread()))
                .findFirst()
                .ifPresent(trap -> {
                    traps.remove(trap);
                    trap.action().run();
                }));
    }

    private Actor actor(Thread thread) {
        return actors.computeIfAbsent(thread, unused -> new Actor());
    }

    private int sum(Function<Actor, Integer> figure) {
        AtomicInteger total = new AtomicInteger();
        locked(() -> actors.values().forEach(actor -> total.addAndGet(figure.apply(actor))));
        return total.get();
    }

    private void awaitUntil(BooleanSupplier condition, String what) {
        long start = System.nanoTime();
        locked(() -> {
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - start > SECONDS.toNanos(PATIENCE_SECONDS)) {
                    throw new AssertionError("Timed out waiting for " + what);
                }
                try {
                    rested.await(1, MILLISECONDS); // A thread that ends gives no signal.
                } catch (InterruptedException interrupt) {
                    throw new AssertionError("Interrupted waiting for " + what, interrupt);
                }
            }
        });
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}

package dev.elasticpool.traffic;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Virtual time, in nanoseconds, and the seeded randomness of one run. Events at one instant run in order of entry. */
public final class Timeline {
    public static final long MS = 1_000_000;
    public static final long SECOND = 1000 * MS;

    /** The spread of a run time's logarithm. One run in a hundred takes nearly twice the mean. */
    private static final double SIGMA = 0.3;

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final SplittableRandom random;
    private SimulatedThread thread;
    private long entered;
    private long now;
    private long due;

    public Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    public long now() {
        return now;
    }

    /** When the present event was due. It is before {@link #now} only after a pause. */
    public long due() {
        return due;
    }

    public void at(long time, Runnable action) {
        events.add(new Event(time, entered++, thread, action));
    }

    public void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    /** Runs an action, and all that it leads to, on a thread. Null stands for one that no pool can see. */
    public void on(SimulatedThread chosen, Runnable action) {
        SimulatedThread before = thread;
        thread = chosen;
        action.run();
        thread = before;
    }

    /** Parks the present thread on an object, which may be null. Returns what wakes it, to go on with {@code then}. */
    public Runnable park(Object blocker, Runnable then) {
        SimulatedThread parked = thread;
        if (parked != null) {
            parked.parkedOn = blocker;
        }
        return () -> {
            if (parked != null) {
                parked.parkedOn = null;
            }
            on(parked, then);
        };
    }

    /** Stops the world. Whatever falls due meanwhile happens at the end. */
    public void pause(long length) {
        now += length;
    }

    public void runUntil(long end) {
        while (!events.isEmpty() && events.peek().time <= end) {
            Event next = events.poll();
            due = next.time;
            now = Math.max(now, due);
            on(next.thread, next.action);
        }
        now = Math.max(now, end);
    }

    public boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    public long within(long span) {
        return random.nextLong(span);
    }

    public long exponential(double mean) {
        return (long) (mean * random.nextExponential());
    }

    /** A log-normal duration with this mean. */
    public long about(long mean) {
        return (long) (mean * Math.exp(SIGMA * random.nextGaussian() - SIGMA * SIGMA / 2));
    }

    private record Event(long time, long order, SimulatedThread thread, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}

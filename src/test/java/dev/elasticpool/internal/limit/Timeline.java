package dev.elasticpool.internal.limit;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Virtual time, in nanoseconds, and the seeded randomness of one run. Events at one instant run in order of entry. */
final class Timeline {
    static final long MS = 1_000_000;
    static final long SECOND = 1000 * MS;

    /** The spread of a run time's logarithm. One run in a hundred takes nearly twice the mean. */
    private static final double SIGMA = 0.3;

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final SplittableRandom random;
    private long entered;
    private long now;
    private long due;

    Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    long now() {
        return now;
    }

    /** When the present event was due. It is before {@link #now} only after a pause. */
    long due() {
        return due;
    }

    void at(long time, Runnable action) {
        events.add(new Event(time, entered++, action));
    }

    void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    /** Stops the world. Whatever falls due meanwhile happens at the end. */
    void pause(long length) {
        now += length;
    }

    void runUntil(long end) {
        while (!events.isEmpty() && events.peek().time <= end) {
            Event next = events.poll();
            due = next.time;
            now = Math.max(now, due);
            next.action.run();
        }
        now = Math.max(now, end);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    long within(long span) {
        return random.nextLong(span);
    }

    long exponential(double mean) {
        return (long) (mean * random.nextExponential());
    }

    /** A log-normal duration with this mean. */
    long about(long mean) {
        return (long) (mean * Math.exp(SIGMA * random.nextGaussian() - SIGMA * SIGMA / 2));
    }

    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}

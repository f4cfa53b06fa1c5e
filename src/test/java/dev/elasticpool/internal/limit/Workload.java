package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Step.between;
import static dev.elasticpool.traffic.Step.block;
import static dev.elasticpool.traffic.Step.sometimes;
import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;

import dev.elasticpool.traffic.Permits;
import dev.elasticpool.traffic.Processors;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;

/** The simulator's workloads. Each runs at half its capacity, and then at twice, unless it says otherwise. */
enum Workload {
    BLOCKING("Blocking", 500, 1000),
    CPU("CPU-bound", 200, 500),
    MIXED("Mixed", 200, 500),
    BIMODAL("Bimodal, blocking", 400, 8000),
    BIMODAL_CPU("Bimodal, CPU", 200, 1000),
    LOCK("Lock", 200, 500),
    CONNECTIONS("Connection pool", 200, 500),
    SLOWDOWN("Downstream slows", 300, 2000),
    SLOWDOWN_BEHIND_CONNECTIONS("Downstream slows, pooled", 200, 2000),
    SHIFT("Bottleneck moves", 200, 500),
    NESTED("Nested calls", 400, 2000),
    BURSTS("Bursts", 200, 500),
    RARE_BURSTS("Rare bursts", 200, 500),
    PAUSES("GC pauses, blocking", 500, 1000),
    PAUSES_WITH_CONNECTIONS("GC pauses, pooled", 200, 500);

    /** The seconds of a run at which the overload starts and ends. Goodput is counted between them. */
    static final int START = 10;

    static final int END = START + 120;

    /** The middle third of the overload, when some workloads change. */
    private static final long CHANGE = (START + 40) * SECOND;

    private static final long RECOVERY = (START + 80) * SECOND;

    final String label;

    /** About the most calls a second that 200 threads or fewer can serve. */
    private final int capacity;

    private final long timeout;

    Workload(String label, int capacity, int timeoutMillis) {
        this.label = label;
        this.capacity = capacity;
        this.timeout = timeoutMillis * MS;
    }

    static Step connections(Timeline time) {
        return new Permits(time, 8, block(time, 40 * MS));
    }

    /** Runs this workload on a pool with these bounds, and returns its goodput. */
    double goodput(boolean closedLoop, long seed, int floor, int ceiling) {
        Timeline time = new Timeline(seed);
        SimulatedPool pool = new SimulatedPool(time, floor, ceiling);
        return goodput(closedLoop, time, pool, pool);
    }

    private double goodput(boolean closedLoop, Timeline time, Endpoint outer, Endpoint inner) {
        Callers callers = new Callers(time, outer, handler(time, inner), timeout);
        if (closedLoop) {
            callers.closed(this::callers);
        } else {
            callers.open(now -> capacity * load(now));
        }
        time.runUntil(END * SECOND);
        return callers.goodput(START, END);
    }

    private double load(long now) {
        if (now < START * SECOND) {
            return 0.5;
        }
        return switch (this) {
            case BURSTS -> burstEvery(12, now);
            case RARE_BURSTS -> burstEvery(40, now);
            case NESTED -> 1; // With more, outer calls take every thread, and a pool of any size deadlocks.
            default -> 2;
        };
    }

    private static double burstEvery(int seconds, long now) {
        return (now / SECOND - START) % seconds < 3 ? 3 : 0.5;
    }

    /** Under overload, so many callers that by Little's law a call would take about two timeouts. */
    private double callers(long now) {
        double callers = capacity * load(now) * timeout / SECOND;
        if (load(now) < 1) {
            return callers * Callers.THINK_SHARE;
        }
        return this == NESTED ? SimulatedPool.THREADS - 10 : callers;
    }

    private Step handler(Timeline time, Endpoint pool) {
        if (this == PAUSES || this == PAUSES_WITH_CONNECTIONS) {
            pauseNowAndThen(time);
        }
        Processors cpu = new Processors(time, 4);
        return switch (this) {
            case BLOCKING, PAUSES -> block(time, 400 * MS);
            case CPU -> cpu.compute(20 * MS);
            case MIXED -> cpu.compute(20 * MS).then(block(time, 100 * MS));
            case BIMODAL -> sometimes(time, 0.1, block(time, 4500 * MS), block(time, 50 * MS));
            case BIMODAL_CPU -> sometimes(time, 0.1, cpu.compute(155 * MS), cpu.compute(5 * MS));
            case LOCK -> block(time, 20 * MS).then(new Permits(time, 1, block(time, 5 * MS)));
            case CONNECTIONS, BURSTS, RARE_BURSTS, PAUSES_WITH_CONNECTIONS -> connections(time);
            case SLOWDOWN -> between(time, CHANGE, RECOVERY, block(time, 660 * MS), block(time, 66 * MS));
            case SLOWDOWN_BEHIND_CONNECTIONS ->
                new Permits(time, 8, between(time, CHANGE, RECOVERY, block(time, 400 * MS), block(time, 40 * MS)));
            case SHIFT -> between(time, CHANGE, RECOVERY, block(time, 200 * MS), connections(time));
            case NESTED -> block(time, 100 * MS).then(pool.call(block(time, 100 * MS)));
        };
    }

    /** Drawn before the run, so that a seed gives every pool the same pauses. */
    private static void pauseNowAndThen(Timeline time) {
        for (long at = time.about(4 * SECOND); at < END * SECOND; at += time.about(4 * SECOND)) {
            long length = time.about(time.chance(0.3) ? 600 * MS : 80 * MS);
            time.at(at, () -> time.pause(length));
        }
    }
}

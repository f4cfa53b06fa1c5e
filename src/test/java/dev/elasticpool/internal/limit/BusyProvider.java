package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;

import dev.elasticpool.traffic.Permits;
import dev.elasticpool.traffic.Processors;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * A provider, drawn from a seed, whose connections or cores often have a line and are never overloaded. Either its
 * steady load uses most of them, or it has bursts that fit their timeout.
 */
final class BusyProvider {
    private static final long LASTS = 20 * SECOND;
    private static final long BURST_EVERY = 4 * SECOND;

    final boolean hasBursts;

    private final long seed;
    private final boolean computes;
    private final int size;
    private final long heldNanos;
    private final long outsideNanos;
    private final long timeoutNanos;
    private final double spread;
    private final double load;
    private final int burst;

    /** Of a light method that uses the same resource. Zero if there is none. */
    private final long neighboursTimeoutNanos;

    /** Whether the other work parks all its calls on one object, as some clients do until their replies come. */
    private final boolean parksOutside;

    BusyProvider(long seed) {
        this.seed = seed;
        SplittableRandom random = new SplittableRandom(seed);
        computes = random.nextBoolean();
        hasBursts = random.nextBoolean();
        size = computes ? 1 << random.nextInt(4) : random.nextInt(4, 21);
        timeoutNanos = random.nextLong(500, 3000) * MS;
        heldNanos = (long) (timeoutNanos * random.nextDouble(0.005, computes ? 0.04 : 0.15));
        outsideNanos = random.nextBoolean() ? 0 : (long) (timeoutNanos * random.nextDouble(0.05, 0.5));
        spread = random.nextDouble(0.5);
        load = hasBursts ? random.nextDouble(0.1, 0.5) : random.nextDouble(0.7, 0.92);
        double slack = timeoutNanos - outsideNanos - heldNanos;
        burst = hasBursts ? (int) (random.nextDouble(0.2, 0.7) * slack * size / heldNanos) : 0;
        neighboursTimeoutNanos = random.nextBoolean() ? 0 : (long) (timeoutNanos * random.nextDouble(0.2, 1));
        parksOutside = outsideNanos > 0 && random.nextInt(3) == 0;
    }

    /** The percentage of calls in time for the method that does worst, on {@code adaptive-core} or on {@code fixed}. */
    double worstPercent(boolean ours) {
        Timeline time = new Timeline(seed);
        SimulatedGate gate = SimulatedGate.adaptive(time);
        Endpoint fixed = fixed();
        Permits connections = new Permits(time, size, true);
        Processors cores = new Processors(time, size);
        LongFunction<Step> use =
                computes ? cores::computeExactly : nanos -> connections.hold(Step.exactly(time, nanos));

        // Every call is drawn before the run, so that both pools get the same ones.
        Flow main = new Flow(time, ours ? gate.method("main") : fixed, timeoutNanos);
        SplittableRandom random = new SplittableRandom(~seed);
        Object client = parksOutside ? new Object() : null;
        LongFunction<Step> outside = nanos -> done -> time.after(nanos, time.park(client, done));
        Supplier<Step> work = () -> outside.apply(uneven(outsideNanos, random) / 2)
                .then(use.apply(uneven(heldNanos, random)))
                .then(outside.apply(uneven(outsideNanos, random) / 2));
        main.sendAtRandom(heldNanos / (load * size), work);
        for (long at = BURST_EVERY; at < LASTS; at += BURST_EVERY) {
            for (int call = 0; call < burst; call++) {
                main.send(at, work);
            }
        }
        Flow neighbour = new Flow(time, ours ? gate.method("neighbour") : fixed, neighboursTimeoutNanos);
        if (neighboursTimeoutNanos > 0) {
            neighbour.sendAtRandom(20.0 * MS, () -> use.apply(MS / 4).then(Step.exactly(time, 5 * MS)));
        }
        time.runUntil(LASTS + 10 * SECOND);
        return Math.min(main.percent(), neighbour.percent());
    }

    private long uneven(long meanNanos, SplittableRandom random) {
        return (long) (meanNanos * Math.exp(spread * random.nextGaussian() - spread * spread / 2));
    }

    private static Endpoint fixed() {
        int[] running = {0};
        return (work, timeout, reply) -> {
            if (running[0] == SimulatedGate.THREADS) {
                reply.accept(false);
                return;
            }
            running[0]++;
            work.start(() -> {
                running[0]--;
                reply.accept(true);
            });
        };
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "seed %d: %d %s, %.0f%% busy, bursts of %d; held %d ms, outside %d ms%s, spread %.2f; timeouts %d and %d ms",
                seed,
                size,
                computes ? "cores" : "connections",
                100 * load,
                burst,
                heldNanos / MS,
                outsideNanos / MS,
                parksOutside ? " on one object" : "",
                spread,
                timeoutNanos / MS,
                neighboursTimeoutNanos / MS);
    }

    private static final class Flow {
        private final Timeline time;
        private final Endpoint pool;
        private final long timeoutNanos;
        private int sent;
        private int inTime;

        Flow(Timeline time, Endpoint pool, long timeoutNanos) {
            this.time = time;
            this.pool = pool;
            this.timeoutNanos = timeoutNanos;
        }

        void sendAtRandom(double meanGapNanos, Supplier<Step> work) {
            for (long at = 0; at < LASTS; at += time.exponential(meanGapNanos)) {
                send(at, work);
            }
        }

        void send(long at, Supplier<Step> work) {
            Step drawn = work.get();
            sent++;
            time.at(
                    at,
                    () -> pool.submit(
                            drawn,
                            timeoutNanos,
                            served -> inTime += served && time.now() - at <= timeoutNanos ? 1 : 0));
        }

        double percent() {
            return sent == 0 ? 100 : 100.0 * inTime / sent;
        }
    }
}

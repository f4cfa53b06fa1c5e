package dev.elasticpool.traffic;

import dev.elasticpool.traffic.Traffic.Event;
import dev.elasticpool.traffic.Traffic.Resource;
import dev.elasticpool.traffic.Traffic.Sort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a provider from a seed. docs/contributing/simulator.md lists what is drawn. */
public final class Generator {
    /** Dubbo's default. */
    public static final int THREADS = 200;

    /** The most calls a second to one method, which two cores can still send and serve for real. */
    static final double MOST_RATE = 500;

    /** The most threads that a healthy event needs on average. */
    private static final int HEALTHY_THREADS = 110;

    private static final int[] TIMEOUTS = {500, 1000, 1000, 2000, 4000};

    private final long seed;
    private final SplittableRandom random;

    private Generator(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
    }

    /** Half the seeds have an overload. A provider that its event does not suit is drawn again. */
    public static Traffic draw(long seed) {
        Generator generator = new Generator(seed);
        boolean healthy = generator.chance(0.5);
        Event event = generator.oneOf(Stream.of(Event.values())
                .filter(each -> each.isHealthy() == healthy)
                .toList());
        while (true) {
            Traffic traffic = generator.provider(event);
            if (traffic != null) {
                return traffic;
            }
        }
    }

    private Traffic provider(Event event) {
        List<Resource> resources = resources();
        int judged = 2 + random.nextInt(4);
        List<Operation> methods = new ArrayList<>();
        while (methods.size() < judged) {
            boolean shares = !resources.isEmpty() && (methods.isEmpty() || chance(0.75));
            int resource = shares ? random.nextInt(resources.size()) : -1;
            methods.add(method(resource, shares && resources.get(resource).sort() == Sort.CPU));
        }
        shareOut(methods, resources);
        for (int light = chance(0.08) ? 100 + random.nextInt(150) : 0; light > 0; light--) {
            methods.add(new Operation(
                    Operation.Kind.VALUE,
                    between(3, 30),
                    0.3,
                    0,
                    -1,
                    0,
                    0,
                    Operation.Senders.POISSON,
                    0.3,
                    "shop",
                    1000,
                    Operation.Timeout.SENT));
        }
        Traffic.Past past = oneOf(List.of(Traffic.Past.values()));
        double factor = factor(event, methods, resources);
        return Double.isNaN(factor)
                ? null
                : new Traffic(seed, List.copyOf(methods), judged, resources, past, event, factor);
    }

    private List<Resource> resources() {
        double draw = random.nextDouble();
        if (draw < 0.1) {
            return List.of();
        } else if (draw < 0.85) {
            return List.of(resource(draw < 0.45 ? Sort.CONNECTIONS : draw < 0.75 ? Sort.REMOTE_SERVER : Sort.CPU));
        }
        return List.of(resource(Sort.CONNECTIONS), resource(oneOf(List.of(Sort.values()))));
    }

    private Resource resource(Sort sort) {
        return new Resource(sort, sort == Sort.CPU ? 1 : 8 + random.nextInt(13));
    }

    private Operation method(int resource, boolean computes) {
        double millis = Math.exp(between(Math.log(3), Math.log(computes ? 40 : 500)));
        double kind = random.nextDouble();
        double senders = random.nextDouble();
        int timeout = 0;
        while (timeout < 4 * millis) {
            timeout = TIMEOUTS[random.nextInt(TIMEOUTS.length)];
        }
        return new Operation(
                kind < 0.125 ? Operation.Kind.VOID : kind < 0.2 ? Operation.Kind.FUTURE : Operation.Kind.VALUE,
                millis,
                chance(0.3) ? 0 : random.nextDouble(),
                chance(0.25) ? between(0.3, 0.9) : 0,
                resource,
                resource < 0 || chance(0.6) ? 0 : between(0, 0.5),
                chance(0.07) ? between(3, 20) : 0,
                senders < 0.7
                        ? Operation.Senders.POISSON
                        : senders < 0.85 ? Operation.Senders.BURSTS : Operation.Senders.CLOSED,
                Math.min(between(10, 60), between(1, 15) * 1000 / millis),
                oneOf(List.of("shop", "shop", "batch", "gateway")),
                timeout,
                chance(0.88)
                        ? Operation.Timeout.SENT
                        : chance(0.5) ? Operation.Timeout.PUBLISHED : Operation.Timeout.UNKNOWN);
    }

    /** Gives the users of each resource rates that keep it 30% to 70% busy, as far as rates of 5 to 100 a second do. */
    private void shareOut(List<Operation> methods, List<Resource> resources) {
        for (int resource = 0; resource < resources.size(); resource++) {
            double[] weights = new double[methods.size()];
            for (int index = 0; index < weights.length; index++) {
                weights[index] = methods.get(index).resource() == resource ? between(0.2, 1) : 0;
            }
            double places = between(0.3, 0.7)
                    * resources.get(resource).size()
                    / Arrays.stream(weights).sum();
            for (int index = 0; index < weights.length; index++) {
                if (weights[index] > 0) {
                    double rate =
                            weights[index] * places * 1000 / methods.get(index).heldMillis();
                    methods.set(index, methods.get(index).withRate(Math.max(5, Math.min(100, rate))));
                }
            }
        }
    }

    /** NaN if the event cannot be what its name says on this provider. */
    private double factor(Event event, List<Operation> methods, List<Resource> resources) {
        Operation first = methods.get(0);
        double misses = first.rate() * (1 - first.cached());
        double seconds = first.timeoutMillis() / 1000.0;
        double own = first.rate() * first.heldMillis() / 1000 / places(methods, resources);
        double busy = busy(methods, resources, first.resource());
        if (IntStream.range(0, resources.size()).anyMatch(resource -> busy(methods, resources, resource) > 0.75)) {
            return Double.NaN;
        }
        double factor = switch (event) {
            case USES_MOST_OF_ITS_TIMEOUT -> between(0.5, 0.8);
            case A_BURST_THAT_FITS ->
                Math.min(HEALTHY_THREADS, Math.floor(between(0.3, 0.6) * seconds * (1 - busy) * first.rate() / own));
            case GETS_SLOWER -> between(3, 10);
            case LONG_POLLS -> between(40, HEALTHY_THREADS) / (misses * 0.7 * seconds);
            case SURGES -> surgeTo(between(1.5, 3), methods, resources);
            default -> 1;
        };
        boolean suits = switch (event) {
            case USES_MOST_OF_ITS_TIMEOUT -> misses * factor * seconds < HEALTHY_THREADS;
            case A_BURST_THAT_FITS -> factor >= 20;
            case GETS_SLOWER ->
                factor * first.millis() < 0.6 * first.timeoutMillis()
                        && misses * factor * first.millis() / 1000 < HEALTHY_THREADS;
            case LONG_POLLS, SURGES -> factor * first.rate() < MOST_RATE;
            case BATCHES -> misses * seconds / 3 < HEALTHY_THREADS;
            case QUERIES_SLOW_TENFOLD ->
                first.resource() >= 0 && busy + 9 * own > 1.3 && 10 * first.millis() < 0.7 * first.timeoutMillis();
            case CACHE_IS_EMPTIED -> busy + own * first.cached() / (1 - first.cached()) > 1.3;
            case HANGS -> true;
        };
        return suits ? factor : Double.NaN;
    }

    /** How many times its calls method 0 needs to ask for so many times what its resource, or else the pool, can do. */
    static double surgeTo(double load, List<Operation> methods, List<Resource> resources) {
        Operation first = methods.get(0);
        double own = first.rate() * first.heldMillis() / 1000 / places(methods, resources);
        return 1 + (load - busy(methods, resources, first.resource())) / own;
    }

    private static int places(List<Operation> methods, List<Resource> resources) {
        return methods.get(0).resource() < 0
                ? THREADS
                : resources.get(methods.get(0).resource()).size();
    }

    private static double busy(List<Operation> methods, List<Resource> resources, int resource) {
        return methods.stream()
                        .filter(of -> of.resource() == resource)
                        .mapToDouble(of -> of.rate() * of.heldMillis() / 1000)
                        .sum()
                / (resource < 0 ? THREADS : resources.get(resource).size());
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private double between(double least, double most) {
        return least + (most - least) * random.nextDouble();
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

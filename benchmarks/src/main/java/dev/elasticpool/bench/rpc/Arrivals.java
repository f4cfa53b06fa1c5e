package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** When a flow's calls are due: rates that each begin at some second, and one burst. */
record Arrivals(List<Step> rates, boolean poisson, Step burst) {
    /** A number of calls, at or from a second. */
    record Step(int calls, int second) {}

    static Arrivals parse(Words words) {
        int[] numbers = words.numbers("rate", "\\d+(,\\d+@\\d+)*", "100");
        List<Step> rates = new ArrayList<>(List.of(new Step(numbers[0], 0)));
        for (int index = 1; index < numbers.length; index += 2) {
            rates.add(new Step(numbers[index], numbers[index + 1]));
        }
        int[] burst = words.numbers("burst", "\\d+@\\d+", "0@0");
        return new Arrivals(List.copyOf(rates), words.flag("poisson"), new Step(burst[0], burst[1]));
    }

    int peakRate() {
        return rates.stream().mapToInt(Step::calls).max().orElseThrow();
    }

    /**
     * Nanoseconds from the start, in order. A steady call falls at a random moment of its own slot: two evenly spaced
     * flows would keep in step, and the same one would take every freed thread.
     */
    long[] schedule(int seconds, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        LongStream.Builder due = LongStream.builder();
        for (int second = 0; second < seconds; second++) {
            int rate = rateAt(second);
            double slots = poisson ? random.nextExponential() : random.nextDouble();
            while (slots < rate) {
                due.add((long) ((second + slots / rate) * 1e9));
                slots = poisson ? slots + random.nextExponential() : Math.floor(slots) + 1 + random.nextDouble();
            }
            for (int call = 0; second == burst.second() && call < burst.calls(); call++) {
                due.add(SECONDS.toNanos(second));
            }
        }
        return due.build().sorted().toArray();
    }

    private int rateAt(int second) {
        return rates.stream()
                .filter(step -> step.second() <= second)
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .calls();
    }
}

package dev.elasticpool.internal.pool;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Mixes submits, resizes, removals, failing tasks, failing thread starts and shutdown, on all three pools. */
class ExecutorPropertyTest {
    private static final int ROUNDS = 150;

    @Test
    void invariantsHoldUnderRandomOperations() {
        long first = Long.getLong("property.seed", 0);
        for (int round = 0; round < ROUNDS; round++) {
            play(first + round);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "soak.seconds", matches = ".+")
    void soak() {
        long nanos = TimeUnit.SECONDS.toNanos(Long.parseLong(System.getProperty("soak.seconds")));
        long first = Long.getLong("property.seed", System.currentTimeMillis());
        long start = System.nanoTime();
        long seed = first;
        do {
            play(seed++);
        } while (System.nanoTime() - start < nanos);
        System.out.println("The soak passed " + (seed - first) + " rounds, from seed " + first);
    }

    private static void play(long seed) {
        try {
            new PropertyRound(seed).play();
        } catch (Exception | AssertionError failure) {
            throw new AssertionError("Failed with -Dproperty.seed=" + seed, failure);
        }
    }
}

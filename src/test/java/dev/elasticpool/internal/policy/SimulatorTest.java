package dev.elasticpool.internal.policy;

import static dev.elasticpool.internal.policy.SimulatedPool.THREADS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the auto rule with the best fixed size, and prints the rows of the table in docs/adaptive.md. */
class SimulatorTest {
    static final int SEEDS = Integer.getInteger("simulator.seeds", 3);

    private static final int[] SIZES = {4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, THREADS};

    @ParameterizedTest
    @EnumSource
    void autoReachesNineTenthsOfTheBestFixedSize(Workload workload) {
        double open = worstShareOfBestFixed(workload, false);
        double closed = worstShareOfBestFixed(workload, true);

        assertThat(open).as("open loop").isGreaterThanOrEqualTo(0.9);
        assertThat(closed).as("closed loop").isGreaterThanOrEqualTo(0.9);
    }

    @Test
    void aSeedDecidesTheRun() {
        double first = Workload.MIXED.goodput(false, 1, 1, THREADS);

        assertThat(Workload.MIXED.goodput(false, 1, 1, THREADS)).isEqualTo(first);
        assertThat(Workload.MIXED.goodput(false, 2, 1, THREADS)).isNotEqualTo(first);
    }

    @Test
    void fixedSizesServeWhatLittlesLawPredicts() {
        assertThat(Workload.BLOCKING.goodput(false, 1, 100, 100)).isBetween(235.0, 255.0);
        assertThat(Workload.CONNECTIONS.goodput(false, 1, 4, 4)).isBetween(97.0, 103.0);
        assertThat(Workload.CONNECTIONS.goodput(false, 1, 16, 16)).isBetween(195.0, 203.0);
        assertThat(Workload.CONNECTIONS.goodput(false, 1, THREADS, THREADS)).isLessThan(5);
    }

    private static double worstShareOfBestFixed(Workload workload, boolean closed) {
        int bestSize = 0;
        double best = -1;
        double unlimited = 0;
        for (int size : SIZES) {
            double goodput = workload.goodput(closed, 0, size, size);
            if (goodput > best) {
                best = goodput;
                bestSize = size;
            }
            unlimited = goodput;
        }
        int size = bestSize;
        DoubleSummaryStatistics shares = LongStream.rangeClosed(1, SEEDS)
                .mapToDouble(
                        seed -> workload.goodput(closed, seed, 1, THREADS) / workload.goodput(closed, seed, size, size))
                .summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %d | %.0f | %.0f%% | %.0f%% | %.1f%% |%n",
                workload.label,
                closed ? "closed" : "open",
                size,
                best,
                100 * unlimited / best,
                100 * shares.getAverage(),
                100 * shares.getMin());
        return shares.getMin();
    }
}

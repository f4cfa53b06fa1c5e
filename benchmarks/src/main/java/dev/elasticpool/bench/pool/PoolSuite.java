package dev.elasticpool.bench.pool;

import dev.elasticpool.bench.report.Comparison;
import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The pools alone, under JMH. Each round tries every pool in turn, so that a ratio compares neighbours in time. */
public final class PoolSuite implements Suite {
    /** How long a trial is. A burst is a single shot, so its trials count shots instead of time. */
    private record Effort(int rounds, int forks, int warmUpMillis, int millis, int warmUpShots, int shots) {}

    /** Loads and compiles each pool's code before the first round, where the trials share this JVM. */
    private static final Effort PRIMING = new Effort(1, 0, 50, 50, 1, 1);

    /** JMH starts each JVM with the class path that this property has at the time. */
    private static final String CLASS_PATH = "java.class.path";

    @Override
    public List<String> rows() {
        return Stream.concat(Row.ALL.stream().map(Row::name), Stream.of(Soak.ROW))
                .toList();
    }

    @Override
    public List<String> pools() {
        return Pools.names();
    }

    @Override
    public void run(Plan plan, Results results) throws IOException, InterruptedException {
        long tokens = Tasks.tokensPerMicrosecond();
        for (Row row : Row.ALL) {
            List<String> pools = pools().stream()
                    .filter(pool -> plan.hasPool(pool) && !row.without().contains(pool))
                    .filter(pool ->
                            !pool.equals(Pools.BASELINE) || effort(plan, row).forks() > 0)
                    .toList();
            if (plan.hasRow(row.name()) && !pools.isEmpty()) {
                run(row, pools, tokens, plan, results);
            }
        }
        if (plan.hasRow(Soak.ROW)) {
            Soak.run(tokens, plan, results);
        }
    }

    private static Effort effort(Plan plan, Row row) {
        int shots = "warm".equals(row.parameters().get("history")) ? 15 : 5;
        int millis = row.benchmark() == RefusalBenchmark.class ? 150 : 450;
        Effort brief = new Effort(plan.rounds(1, 3, 21), 0, 200, millis, shots / 5, shots);
        // Compiled code decides these two, so no pool may share it. The kernel decides the others, and its speed drifts
        // from second to second, so they need many short rounds instead.
        boolean forks = row.benchmark() == BatchBenchmark.class || row.benchmark() == RefusalBenchmark.class;
        // With less, a refusal is measured before the compiler has caught up, at up to ten times its cost.
        int warmUp = row.benchmark() == RefusalBenchmark.class ? 6000 : 1800;
        return switch (plan.length()) {
            case SMOKE -> PRIMING;
            case QUICK -> brief;
            case FULL -> forks ? new Effort(plan.rounds(1, 3, 7), 1, warmUp, 900, 0, 0) : brief;
        };
    }

    private static void run(Row row, List<String> pools, long tokens, Plan plan, Results results) throws IOException {
        Effort effort = effort(plan, row);
        Map<String, String> failures = new TreeMap<>();
        if (effort != PRIMING && effort.forks() == 0) {
            results.progress(row.name() + ", warm-up");
            pools.forEach(pool -> trial(row, pool, tokens, PRIMING, failures));
        }
        List<Comparison> comparisons = row.readings().stream()
                .map(reading -> new Comparison(reading.measure()))
                .toList();
        int rounds = effort.rounds();
        List<String> order = new ArrayList<>(pools);
        for (int round = 1; round <= rounds; round++) {
            for (String pool : order) {
                double[] figures = trial(row, pool, tokens, effort, failures);
                for (int index = 0; index < figures.length; index++) {
                    comparisons.get(index).add(pool, figures[index]);
                }
                results.progress(row.name() + ", round " + round + " of " + rounds + ": " + pool + " "
                        + Spread.format(figures[0]) + " "
                        + row.readings().get(0).measure().unit());
            }
            Collections.reverse(order); // So that a drift favours no pool.
        }
        StringBuilder body = new StringBuilder(rounds + " round(s) of "
                + (row.benchmark() == BurstBenchmark.class ? effort.shots() + " bursts" : effort.millis() + " ms")
                + " for each pool, " + (effort.forks() == 0 ? "all in one JVM" : "each in a fresh JVM") + ".\n\n");
        for (Comparison comparison : comparisons) {
            body.append(comparison.render(results));
        }
        failures.forEach((pool, reason) -> body.append("`" + pool + "` failed a trial: " + reason + ".\n\n"));
        results.page(row.name(), row.title(), body.toString());
    }

    /** Returns a figure for each reading; NaN if the trial failed, with the reason in {@code failures}. */
    private static double[] trial(Row row, String pool, long tokens, Effort effort, Map<String, String> failures) {
        boolean shots = row.benchmark() == BurstBenchmark.class;
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(row.benchmark().getName())
                .param("pool", pool)
                .param("tokens", Long.toString(tokens))
                .forks(effort.forks())
                .warmupIterations(shots ? effort.warmUpShots() : 1)
                .measurementIterations(shots ? effort.shots() : 1)
                .warmupTime(TimeValue.milliseconds(effort.warmUpMillis()))
                .measurementTime(TimeValue.milliseconds(effort.millis()))
                .timeout(TimeValue.seconds(30))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        row.parameters().forEach(options::param);
        if (row.readings().stream().anyMatch(reading -> reading.label().equals(Row.ALLOCATION))) {
            options.addProfiler(GCProfiler.class);
        }
        String classPath = System.getProperty(CLASS_PATH);
        try {
            if (pool.equals(Pools.BASELINE)) {
                System.setProperty(
                        CLASS_PATH, classPath.replace(System.getProperty("bench.plugin"), Pools.BASELINE_JAR));
            }
            Collection<IterationResult> iterations = new Runner(options.build())
                    .runSingle()
                    .getAggregatedResult()
                    .getIterationResults();
            return row.readings().stream()
                    .mapToDouble(reading -> median(iterations, reading.label()))
                    .toArray();
        } catch (RunnerException failure) {
            failures.put(pool, reason(failure));
            double[] figures = new double[row.readings().size()];
            Arrays.fill(figures, Double.NaN);
            return figures;
        } finally {
            System.setProperty(CLASS_PATH, classPath);
        }
    }

    private static double median(Collection<IterationResult> iterations, String label) {
        return Spread.of(iterations.stream()
                        .mapToDouble(iteration -> label.equals(Row.SCORE)
                                ? iteration.getPrimaryResult().getScore()
                                : iteration.getSecondaryResults().get(label).getScore()))
                .median();
    }

    /** JMH hands a benchmark's exception on as a suppressed one. */
    private static String reason(Throwable failure) {
        if (failure.getSuppressed().length > 0) {
            return reason(failure.getSuppressed()[0]);
        }
        return failure.getCause() == null ? failure.getMessage() : reason(failure.getCause());
    }
}

package dev.elasticpool.bench.pool;

import static dev.elasticpool.bench.report.Goal.ABSOLUTE;
import static dev.elasticpool.bench.report.Goal.BEST_PEER;
import static dev.elasticpool.bench.report.Goal.aim;
import static dev.elasticpool.bench.report.Goal.ratio;
import static dev.elasticpool.bench.report.Goal.target;

import dev.elasticpool.bench.report.Goal;
import dev.elasticpool.bench.report.Measure;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One JMH workload: its parameters, the pools that it cannot apply to, and what to read from it. */
record Row(
        String name,
        String title,
        Class<?> benchmark,
        Map<String, String> parameters,
        Set<String> without,
        List<Reading> readings) {
    /** As a label: the benchmark's own score. */
    static final String SCORE = "";

    static final String ALLOCATION = "gc.alloc.rate.norm";

    /** A measure, and the label of the JMH result that holds it. */
    record Reading(String label, Measure measure) {}

    private static final Goal ADAPTIVE_COST = ratio("adaptive-core", "eager");
    private static final String RATE = "thousand tasks a second";

    static final List<Row> ALL = List.of(
            batch(
                    200,
                    new Reading(
                            SCORE,
                            Measure.more(
                                    "batch-200",
                                    "Throughput, 200 live threads",
                                    RATE,
                                    target(BEST_PEER, 1),
                                    target("stock-eager", 8),
                                    aim(BEST_PEER, 1.5),
                                    target(Pools.BASELINE, 1),
                                    ADAPTIVE_COST)),
                    new Reading(
                            ALLOCATION,
                            Measure.less("allocation", "Allocation", "bytes a task", target(ABSOLUTE, 64)))),
            batch(
                    2000,
                    new Reading(
                            SCORE,
                            Measure.more(
                                    "batch-2000",
                                    "Throughput, 2,000 live threads",
                                    RATE,
                                    target(BEST_PEER, 1.2),
                                    target("stock-eager", 25),
                                    target(Pools.BASELINE, 1),
                                    ADAPTIVE_COST))),
            new Row(
                    "latency",
                    "Submit to start, at 5,000 tasks a second",
                    LatencyBenchmark.class,
                    Map.of(),
                    Set.of("no-pool"),
                    List.of(latency("p50"), latency("p99"))),
            burst("burst-warm", "warm", "a warm pool", target(BEST_PEER, 1.2), ADAPTIVE_COST),
            burst(
                    "burst-cold",
                    "cold",
                    "a cold pool",
                    target(BEST_PEER, 1.2),
                    new Goal("eager-virtual", "virtual", 2, "target"),
                    ADAPTIVE_COST),
            burst(
                    "first-spike",
                    "light",
                    "after light traffic",
                    ratio("aggressive", "eager"),
                    ratio("aggressive", BEST_PEER)),
            new Row(
                    "refusal",
                    "A refusal, with logging off",
                    RefusalBenchmark.class,
                    Map.of(),
                    Set.of("no-pool", "virtual"),
                    List.of(new Reading(
                            SCORE,
                            Measure.less(
                                    "refusal",
                                    "A refusal, on the submitting thread",
                                    "µs",
                                    target("jetty", 1),
                                    target(Pools.BASELINE, 1))))));

    private static Row batch(int threads, Reading... readings) {
        return new Row(
                "batch-" + threads,
                "Two submitters, batches of 64 tasks of 1 µs, " + threads + " live threads",
                BatchBenchmark.class,
                Map.of("threads", Integer.toString(threads)),
                Set.of(),
                List.of(readings));
    }

    private static Reading latency(String percentile) {
        return new Reading(
                percentile,
                Measure.less(
                        "latency-" + percentile,
                        "Submit to start, " + percentile,
                        "µs",
                        target("fixed", 1),
                        aim(BEST_PEER, 1),
                        ADAPTIVE_COST));
    }

    private static Row burst(String name, String history, String label, Goal... goals) {
        return new Row(
                name,
                "A burst of 100 blocking tasks: " + label,
                BurstBenchmark.class,
                Map.of("history", history),
                Set.of("no-pool"),
                List.of(new Reading(SCORE, Measure.less(name, "Until all 100 have started: " + label, "ms", goals))));
    }
}

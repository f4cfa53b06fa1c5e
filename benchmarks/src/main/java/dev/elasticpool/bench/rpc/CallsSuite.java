package dev.elasticpool.bench.rpc;

import static dev.elasticpool.bench.report.Goal.ratio;
import static dev.elasticpool.bench.report.Goal.target;

import dev.elasticpool.bench.pool.Pools;
import dev.elasticpool.bench.report.Comparison;
import dev.elasticpool.bench.report.Goal;
import dev.elasticpool.bench.report.Measure;
import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Real calls to an empty handler. The pools share a provider JVM, a port each, and so the same compiled Dubbo. */
public final class CallsSuite implements Suite {
    private static final int IN_FLIGHT = 64;
    private static final int CALLS_PER_SECOND = 2000;
    private static final int TIMEOUT_MILLIS = 10_000;

    @Override
    public List<String> rows() {
        return List.of("dubbo", "triple", "fair-share-dubbo", "fair-share-triple");
    }

    @Override
    public List<String> pools() {
        return Pools.names();
    }

    @Override
    public void run(Plan plan, Results results) throws IOException, InterruptedException {
        for (String row : rows()) {
            // A quick run has the time to warm up only one protocol, unless it is asked for the other.
            boolean skipped = plan.length() == Plan.Length.QUICK && plan.rows().isEmpty() && row.endsWith("triple");
            if (!plan.hasRow(row) || skipped) {
                continue;
            }
            String protocol = row.endsWith("triple") ? "tri" : "dubbo";
            if (row.startsWith("fair-share")) {
                FairShareCost.run(row, protocol, plan, results);
            } else {
                try (ProviderProcess provider = new ProviderProcess(Jars.PLUGIN, false, results.log(row))) {
                    Map<String, Caller> callers = new LinkedHashMap<>();
                    for (String pool : pools().stream().filter(plan::hasPool).toList()) {
                        callers.put(pool, provider.export(protocol, 0, 0, settings(pool), TIMEOUT_MILLIS));
                    }
                    warmUp(row, callers, plan, results);
                    measure(row, provider, callers, plan, results);
                    callers.values().forEach(Caller::close);
                }
            }
        }
    }

    private static String settings(String pool) {
        return Pools.dubboSettings(pool, Pools.THREADS).orElse("threadpool=peer peer=" + pool);
    }

    private static void warmUp(String row, Map<String, Caller> callers, Plan plan, Results results)
            throws InterruptedException {
        int passes = plan.pick(1, 5, 10);
        for (int pass = 1; pass <= passes; pass++) {
            double rate = 0;
            for (Caller caller : callers.values()) {
                rate += Load.saturate(caller, IN_FLIGHT, plan.pick(50, 5000, 9000) / callers.size());
            }
            results.progress(row + ", warm-up " + pass + " of " + passes + ": " + Spread.format(rate / callers.size())
                    + " calls a second");
        }
    }

    private static void measure(
            String row, ProviderProcess provider, Map<String, Caller> callers, Plan plan, Results results)
            throws IOException, InterruptedException {
        List<Comparison> comparisons =
                measures(row).stream().map(Comparison::new).toList();
        int rounds = plan.pick(1, 3, 15);
        int millis = plan.pick(100, 700, 800);
        List<String> order = new ArrayList<>(callers.keySet());
        for (int round = 1; round <= rounds; round++) {
            for (String pool : order) {
                double[] figures = trial(provider, callers.get(pool), millis);
                for (int index = 0; index < figures.length; index++) {
                    comparisons.get(index).add(pool, figures[index]);
                }
                results.progress(row + ", round " + round + " of " + rounds + ": " + pool + " "
                        + Spread.format(figures[0]) + " calls a second");
            }
            Collections.reverse(order); // So that a drift favours no pool.
        }
        StringBuilder body = new StringBuilder(rounds + " round(s) of " + millis + " ms for each load and pool. "
                + "`fixed` is Dubbo's default. CPU is the whole provider process's.\n\n");
        for (Comparison comparison : comparisons) {
            body.append(comparison.render(results));
        }
        results.page(row, "Real calls to an empty handler: " + row, body.toString());
    }

    /** Returns a figure for each of {@link #measures}. */
    private static double[] trial(ProviderProcess provider, Caller caller, int millis)
            throws IOException, InterruptedException {
        long cpuBefore = provider.cpuNanos();
        long start = System.nanoTime();
        double peak = Load.saturate(caller, IN_FLIGHT, millis);
        double servedAtPeak = peak * (System.nanoTime() - start) / 1e9;
        long cpuBetween = provider.cpuNanos();
        Trace trace = Load.openLoop(caller, new Load.Phase(CALLS_PER_SECOND, millis));
        long cpuAfter = provider.cpuNanos();
        return new double[] {
            peak,
            (cpuBetween - cpuBefore) / 1e3 / servedAtPeak,
            (cpuAfter - cpuBetween) / 1e3 / trace.count(Outcome.SERVED),
            trace.latencyMillis(Outcome.SERVED, 50) * 1e3,
            trace.latencyMillis(Outcome.SERVED, 99) * 1e3,
            100 - trace.percent(Outcome.SERVED)
        };
    }

    private static List<Measure> measures(String row) {
        Goal[] goals = {target("fixed", 1), ratio("adaptive-core", "eager")};
        String peak = ", " + IN_FLIGHT + " calls in flight";
        String paced = ", open loop at " + Spread.format(CALLS_PER_SECOND) + " calls a second";
        return List.of(
                Measure.more(row + "-rate", "Peak rate" + peak, "calls a second", goals),
                Measure.less(row + "-cpu-peak", "Provider CPU" + peak, "µs a call", goals),
                Measure.less(row + "-cpu", "Provider CPU" + paced, "µs a call", goals),
                Measure.less(row + "-p50", "Latency p50" + paced, "µs", ratio("adaptive-core", "eager")),
                Measure.less(row + "-p99", "Latency p99" + paced, "µs", ratio("adaptive-core", "eager")),
                Measure.less(row + "-errors", "Calls not served" + paced, "%"));
    }
}

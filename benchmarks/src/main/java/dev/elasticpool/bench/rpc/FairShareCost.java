package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Comparison;
import dev.elasticpool.bench.report.Goal;
import dev.elasticpool.bench.report.Measure;
import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The provider CPU that {@code fair-share} costs a healthy call. The cores' speed drifts by far more than that, so the
 * ports take many short turns in one JVM, and a second port without it shows what the method makes of no difference.
 */
final class FairShareCost {
    private static final String SETTINGS = "threadpool=eager threads=200 queues=1000 shed-late=true fair-share=";
    private static final String ON = "eager";
    private static final String OFF = "fair-share-off";
    private static final String CONTROL = "off-again";
    private static final int IN_FLIGHT = 16;
    private static final int CALLS_PER_SECOND = 2000;
    private static final int TURN_MILLIS = 60;

    private FairShareCost() {}

    static void run(String row, String protocol, Plan plan, Results results) throws IOException, InterruptedException {
        try (ProviderProcess provider = new ProviderProcess(Jars.PLUGIN, true, results.log(row))) {
            Map<String, Caller> callers = new LinkedHashMap<>();
            for (String port : List.of(ON, OFF, CONTROL)) {
                callers.put(port, provider.export(protocol, 0, 0, SETTINGS + port.equals(ON), 10_000));
            }
            pinConsumer();
            results.progress(row + ": warm-up");
            rounds(row, provider, callers, plan.pick(1, 60, 120));
            int rounds = plan.pick(2, 80, 400);
            results.progress(row + ": " + rounds + " rounds");
            StringBuilder body =
                    new StringBuilder("`" + ON + "` has `" + SETTINGS + "true`, and the other two `false`. "
                            + rounds + " rounds of " + TURN_MILLIS + " ms for each load and port, in a shuffled order. "
                            + "The provider has core 0, and the consumer core 1.\n\n");
            for (Comparison comparison : rounds(row, provider, callers, rounds)) {
                body.append(comparison.render(results));
            }
            results.page(row, "What fair-share costs a healthy call: " + protocol, body.toString());
            callers.values().forEach(Caller::close);
        }
    }

    private static List<Comparison> rounds(
            String row, ProviderProcess provider, Map<String, Caller> callers, int rounds)
            throws IOException, InterruptedException {
        Comparison peak = comparison(row + "-peak", IN_FLIGHT + " calls in flight");
        Comparison paced = comparison(row + "-paced", "open loop at " + CALLS_PER_SECOND + " calls a second");
        List<String> order = new ArrayList<>(callers.keySet());
        Random random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (String port : order) {
                long before = provider.liveThreadsCpuNanos();
                long served = Load.keepInFlight(callers.get(port), IN_FLIGHT, TURN_MILLIS);
                peak.add(port, (provider.liveThreadsCpuNanos() - before) / 1e3 / served);
            }
            for (String port : order) {
                long before = provider.liveThreadsCpuNanos();
                Trace trace = Load.openLoop(callers.get(port), new Load.Phase(CALLS_PER_SECOND, TURN_MILLIS));
                paced.add(port, (provider.liveThreadsCpuNanos() - before) / 1e3 / trace.count(Outcome.SERVED));
            }
        }
        return List.of(peak, paced);
    }

    private static Comparison comparison(String name, String load) {
        return new Comparison(Measure.less(
                name, "Provider CPU, " + load, "µs a call", Goal.target(OFF, 1.03), Goal.ratio(CONTROL, OFF)));
    }

    /** For the rest of this JVM's life, so these rows come last. */
    private static void pinConsumer() throws IOException, InterruptedException {
        String self = Long.toString(ProcessHandle.current().pid());
        Process taskset = new ProcessBuilder("taskset", "-a", "-p", "-c", "1", self)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (taskset.waitFor() != 0) {
            throw new IOException("taskset could not put the consumer on core 1");
        }
    }
}

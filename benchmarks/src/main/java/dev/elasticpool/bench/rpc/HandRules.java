package dev.elasticpool.bench.rpc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns the caps of a scenario's flows into each peer's settings: what an operator who knew the load would set. */
final class HandRules {
    private HandRules() {}

    /** {@code executes} cannot tell callers apart, so a method that also has an uncapped flow gets {@link #most}. */
    static String executes(Scenario scenario) {
        Map<String, Integer> limits = new LinkedHashMap<>();
        capped(scenario).forEach(flow -> limits.merge(flow.method(), flow.cap(), Integer::sum));
        for (Flow flow : scenario.flows()) {
            if (flow.cap() == 0) {
                limits.replace(flow.method(), most(scenario));
            }
        }
        return limits.entrySet().stream()
                .map(limit -> " " + limit.getKey() + ".executes=" + limit.getValue())
                .collect(Collectors.joining());
    }

    static String sentinelThreads(Scenario scenario) {
        List<String> rules = capped(scenario).stream()
                .map(flow -> flow.method() + "/" + (flow.priority().isEmpty() ? flow.application() : flow.priority())
                        + "/" + flow.cap())
                .toList();
        return " sentinel-threads=" + (rules.isEmpty() ? "," : String.join(",", rules));
    }

    /** The uncapped flows are guaranteed nine tenths of the limit between them. */
    static String netflixPartitions(Scenario scenario) {
        int capped = capped(scenario).size();
        int uncapped = scenario.flows().size() - capped;
        String shares = scenario.flows().stream()
                .map(flow -> Integer.toString(flow.cap() > 0 ? 9 / capped : 90 / uncapped))
                .collect(Collectors.joining(","));
        return " netflix=vegas netflix-most=" + most(scenario) + " netflix-shares=" + shares;
    }

    /** A filter needs spare threads to refuse on. */
    private static int most(Scenario scenario) {
        return Math.max(1, scenario.threads() - Math.max(1, scenario.threads() / 8));
    }

    private static List<Flow> capped(Scenario scenario) {
        return scenario.flows().stream().filter(flow -> flow.cap() > 0).toList();
    }
}

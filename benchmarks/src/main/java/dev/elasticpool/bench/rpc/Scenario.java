package dev.elasticpool.bench.rpc;

import java.util.ArrayList;
import java.util.List;

/**
 * A service and the calls sent to it, read from one line that both JVMs share. The README gives the words.
 *
 * @param from the second at which figures begin, unless they say otherwise
 * @param sick how many times slower the last provider is
 */
record Scenario(
        String text,
        int threads,
        int seconds,
        int from,
        int connections,
        boolean hikari,
        Slowdown slowdown,
        boolean oneCore,
        int providers,
        int sick,
        Caller.Routing routing,
        Chain chain,
        List<Flow> flows) {
    /** Handlers take {@code factor} times as long from one second until another. */
    record Slowdown(int factor, int from, int to) {}

    /** With more than one tier, services pass each call on, and the last of them makes {@code fan} calls in a row. */
    record Chain(int tiers, int fan, boolean stockFront) {}

    static Scenario parse(String text) {
        String[] clauses = text.split(";");
        if (clauses.length < 2) {
            throw new IllegalArgumentException("The case needs a service and a flow, with ; between them: " + text);
        }
        List<String> methods = new ArrayList<>();
        List<Flow> flows = new ArrayList<>();
        for (int index = 1; index < clauses.length; index++) {
            flows.add(Flow.parse(index - 1, clauses[index], methods));
        }
        Words words = new Words(clauses[0]);
        int[] slowdown = words.numbers("slowdown", "\\d+@\\d+-\\d+", "1@0-0");
        Scenario scenario = new Scenario(
                text.strip().replaceAll("\\s+", " "),
                words.number("threads", 16),
                words.number("seconds", 8),
                words.number("from", 2),
                words.number("connections", 8),
                words.flag("hikari"),
                new Slowdown(slowdown[0], slowdown[1], slowdown[2]),
                words.flag("one-core"),
                words.number("providers", 1),
                words.number("sick", 1),
                new Caller.Routing(words.text("balancer", "random"), words.flag("counted"), words.number("retries", 0)),
                new Chain(words.number("tiers", 1), words.number("fan", 1), words.flag("stock-front")),
                List.copyOf(flows));
        words.requireAllTaken();
        if (scenario.from >= scenario.seconds) {
            throw new IllegalArgumentException(
                    "Bad value in the case: from=" + scenario.from + " is not below seconds=" + scenario.seconds);
        }
        return scenario;
    }

    Flow flow(String name) {
        return flows.stream()
                .filter(flow -> flow.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The most requests a second that the providers can be sent, retries and nested calls included. */
    int peakRate() {
        return (1 + routing.retries())
                * (chain.tiers() - 1 + chain.fan())
                * flows.stream()
                        .mapToInt(
                                flow -> flow.arrivals().peakRate() * (flow.job().nestedMillis() > 0 ? 2 : 1))
                        .sum();
    }
}

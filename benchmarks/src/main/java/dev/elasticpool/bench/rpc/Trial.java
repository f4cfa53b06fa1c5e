package dev.elasticpool.bench.rpc;

import java.util.List;

/** What became of a scenario's calls on one contender. There is a part for each flow, in order. */
record Trial(Scenario scenario, List<Part> parts) {
    /**
     * @param started how many of the flow's handlers began, on each provider
     * @param running how many ran at once, on average, in each second
     */
    record Part(Trace trace, long[] started, double[] running) {}

    Part part(String flow) {
        return parts.get(scenario.flow(flow).index());
    }
}

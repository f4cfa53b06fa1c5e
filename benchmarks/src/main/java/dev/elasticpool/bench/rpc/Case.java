package dev.elasticpool.bench.rpc;

import java.util.List;

/** A row of a {@link ScenarioSuite}. */
record Case(String row, String title, Scenario scenario, List<Target> targets) {
    Case(String row, String title, String scenario, Target... targets) {
        this(row, title, Scenario.parse(scenario), List.of(targets));
    }
}

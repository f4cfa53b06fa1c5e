package dev.elasticpool.compat.apps.agents;

import dev.elasticpool.compat.apps.Lifetime;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Prints what tasks and handlers see of the values that agents carry. Each outcome is named "VALUE POOL STEP". The
 * arguments name the values: "tenant", "trace" or both.
 */
public final class UnderAgents {
    static final boolean VIRTUAL = Boolean.getBoolean("virtual");

    private UnderAgents() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        Map<String, Carried> values = new LinkedHashMap<>();
        for (String name : args) {
            values.put(name, name.equals("tenant") ? new Tenant() : new Trace());
        }
        for (String pool : System.getProperty("executors").split(",")) {
            values.forEach((name, value) -> new Tasks(name + " " + pool + " ", pool, value).run());
        }
        for (String pool : System.getProperty("threadpools").split(",")) {
            Handlers.run(pool, values);
        }
        Runtime.getRuntime().halt(0);
    }
}

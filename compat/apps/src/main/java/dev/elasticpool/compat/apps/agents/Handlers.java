package dev.elasticpool.compat.apps.agents;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.dubbo.config.ProtocolConfig;

/** What a provider's handlers see of the values that agents carry, on both protocols. */
public final class Handlers {
    /** A service that reports a carried value. */
    public interface Witness {
        /** Returns the named value as the call found it. With {@code leave}, leaves a tenant on the thread. */
        String see(String name, boolean leave, boolean hold);
    }

    private Handlers() {}

    static void run(String pool, Map<String, Carried> values) {
        String settings = "threadpool=" + pool + ",threads=" + Crowd.THREADS + ",corethreads=" + Crowd.THREADS
                + ",queues=1000,shed-late=true,virtual-threads=" + UnderAgents.VIRTUAL;
        ProtocolConfig[] protocols = {Direct.protocol("dubbo", settings), Direct.protocol("tri", settings)};
        Witness service = (name, leave, hold) -> {
            String seen = values.get(name).current();
            if (leave) {
                Tenant.leave("acme");
            }
            if (hold) {
                Crowd.hold();
            }
            return seen;
        };
        Direct.service(Witness.class, pool, service, protocols).export();
        for (ProtocolConfig protocol : protocols) {
            Witness witness = Direct.reference(Witness.class, pool, protocol).get();
            String on = " " + pool + " " + protocol.getName() + " ";
            if (values.containsKey("tenant")) {
                tenants("tenant" + on, witness);
            }
            if (values.containsKey("trace")) {
                traces("trace" + on, witness, values.get("trace"));
            }
        }
    }

    private static void tenants(String on, Witness witness) {
        witness.see("tenant", true, false);
        Outcomes.print(on + "calls", () -> count(inTurn(call -> witness.see("tenant", false, false))));
        Outcomes.print(
                on + "calls that waited",
                () -> count(Crowd.gather(
                        call -> witness.see("tenant", true, true), call -> witness.see("tenant", true, false))));
    }

    private static void traces(String on, Witness witness, Carried trace) {
        Outcomes.print(on + "calls", () -> count(inTurn(call -> traced(witness, trace, call, false))));
        Outcomes.print(
                on + "calls that waited",
                () -> count(Crowd.gather(
                        call -> traced(witness, trace, call, true), call -> traced(witness, trace, call, false))));
    }

    private static String traced(Witness witness, Carried trace, int call, boolean hold) {
        String name = "<" + call + ">";
        return Outcomes.of(() -> trace.within(name, () -> witness.see("trace", false, hold)))
                .replace(name, "its caller's");
    }

    private static List<String> inTurn(IntFunction<String> call) {
        return IntStream.range(0, Crowd.WAITERS).mapToObj(call).collect(Collectors.toList());
    }

    private static Map<String, Long> count(List<String> outcomes) {
        return outcomes.stream()
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()));
    }
}

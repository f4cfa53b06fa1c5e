package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Outcomes;
import dev.elasticpool.compat.apps.QuietMethod;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import org.apache.dubbo.config.ProtocolConfig;

/**
 * Serves and calls ordinary services, and prints each outcome. The first argument is the pools' settings. The others
 * name the parts that this Dubbo has: "triple", "rest", "frameworks", and "triple-bad-token", which
 * gets no reply before Dubbo 3.3.
 */
public final class OrdinaryServices {
    /** Begins a line that tells how many of a crowd's calls found a free thread. */
    public static final String OVERTAKERS = "Calls that did not wait: ";

    private OrdinaryServices() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        // Dubbo's threads inherit this loader, so a handler has its service's only if Dubbo's filter has set it.
        Thread.currentThread().setContextClassLoader(new URLClassLoader(new java.net.URL[0]));
        List<String> parts = Arrays.asList(args).subList(1, args.length);
        ProtocolConfig dubbo = Direct.protocol("dubbo", args[0]);
        ProtocolConfig triple = Direct.protocol("tri", args[0]);
        ProtocolConfig[] protocols =
                parts.contains("triple") ? new ProtocolConfig[] {dubbo, triple} : new ProtocolConfig[] {dubbo};

        UnaryCalls calls = new UnaryCalls(protocols);
        for (ProtocolConfig protocol : protocols) {
            calls.run(protocol, protocol == dubbo || parts.contains("triple-bad-token"));
        }
        calls.runInJvm();
        Callbacks.run(dubbo);
        if (parts.contains("triple")) {
            Streams.run(triple);
        }
        if (parts.contains("rest")) {
            RestCalls.run(triple);
        }
        if (args[0].contains("shed-late=true")) {
            QuietMethod.run(protocols);
        }
        if (parts.contains("frameworks")) {
            Neighbours.run(args[0], dubbo);
            Outcomes.print(
                    "the first application, at the end",
                    () -> Direct.reference(Shop.class, null, dubbo).get().name());
        }
        Runtime.getRuntime().halt(0);
    }
}

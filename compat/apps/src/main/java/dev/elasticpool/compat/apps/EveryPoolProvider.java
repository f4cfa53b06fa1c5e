package dev.elasticpool.compat.apps;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/**
 * Serves each pool on a port of its own, as the service group of the same name. The group "tiny" has one thread and a
 * queue of two in order of arrival, to be overloaded. Arguments: the protocol, then four ports.
 */
public final class EveryPoolProvider {
    private EveryPoolProvider() {}

    public static void main(String[] args) throws IOException {
        Lifetime.haltOnFailure();
        Probe probe = new ProbeService();
        DubboBootstrap dubbo = DubboBootstrap.getInstance();
        List<String> groups = Arrays.asList("eager", "aggressive", "adaptive-core", "tiny");
        for (String group : groups) {
            boolean tiny = group.equals("tiny");
            ProtocolConfig protocol = new ProtocolConfig(args[0], Integer.parseInt(args[1 + groups.indexOf(group)]));
            protocol.setId(group);
            protocol.setThreadpool(tiny ? "eager" : group);
            protocol.setThreads(tiny ? 1 : 8);
            protocol.setQueues(tiny ? 2 : 100);
            protocol.setParameters(new HashMap<>(Collections.singletonMap("shed-late", "true")));
            if (tiny) {
                protocol.getParameters().put("fair-share", "false");
            }
            ServiceConfig<Probe> service = Probes.service(group, probe);
            service.setProtocol(protocol);
            dubbo.service(service);
        }
        dubbo.start();
        Lifetime.serve();
    }
}

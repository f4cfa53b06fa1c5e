package dev.elasticpool.compat.apps;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;

/** Exports and refers on loopback with no registry, using only calls that every Dubbo since 2.7.0 has. */
@SuppressWarnings("deprecation") // The only way to name the application before 2.7.5.
public final class Direct {
    /** The name of this JVM's first application. */
    public static final String APPLICATION = "direct";

    private static final ApplicationConfig CONFIG = new ApplicationConfig(APPLICATION);
    private static final RegistryConfig NO_REGISTRY = new RegistryConfig("N/A");
    private static final Iterator<String> PORTS =
            Arrays.asList(System.getProperty("ports").split(",")).iterator();

    private Direct() {}

    /** Returns a protocol on the next port of the property {@code ports}. Settings look like "threads=4,queues=9". */
    public static ProtocolConfig protocol(String name, String settings) {
        ProtocolConfig protocol = new ProtocolConfig(name, Integer.parseInt(PORTS.next()));
        protocol.setId(name + protocol.getPort());
        Map<String, String> parameters = new HashMap<>();
        Arrays.stream(settings.split(","))
                .filter(setting -> !setting.isEmpty())
                .map(setting -> setting.split("="))
                .forEach(pair -> parameters.put(pair[0], pair[1]));
        if (parameters.containsKey("threadpool")) {
            protocol.setThreadpool(parameters.remove("threadpool"));
        }
        if (parameters.containsKey("threads")) {
            protocol.setThreads(Integer.valueOf(parameters.remove("threads")));
        }
        if (parameters.containsKey("queues")) {
            protocol.setQueues(Integer.valueOf(parameters.remove("queues")));
        }
        protocol.setParameters(parameters);
        return protocol;
    }

    /** Returns a service that is ready to export. The group may be null. */
    public static <T> ServiceConfig<T> service(
            Class<T> type, String group, T implementation, ProtocolConfig... protocols) {
        ServiceConfig<T> service = new ServiceConfig<>();
        service.setApplication(CONFIG);
        service.setRegistry(NO_REGISTRY);
        service.setProtocols(new ArrayList<>(Arrays.asList(protocols)));
        service.setInterface(type);
        service.setGroup(group);
        service.setRef(implementation);
        return service;
    }

    /** Returns a reference that calls over the network, although the service may be in this JVM. */
    public static <T> ReferenceConfig<T> reference(Class<T> type, String group, ProtocolConfig protocol) {
        ReferenceConfig<T> reference = new ReferenceConfig<>();
        reference.setApplication(CONFIG);
        reference.setInterface(type);
        reference.setGroup(group);
        reference.setUrl(protocol.getName() + "://[::ffff:127.0.0.1]:" + protocol.getPort());
        reference.setScope("remote");
        reference.setTimeout(Probes.PATIENT_MILLIS);
        reference.setRetries(0);
        reference.setParameters(new HashMap<>(Collections.singletonMap("connect.timeout", "60000")));
        return reference;
    }
}

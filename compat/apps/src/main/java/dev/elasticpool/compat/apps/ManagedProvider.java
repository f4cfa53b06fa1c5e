package dev.elasticpool.compat.apps;

import java.lang.management.ManagementFactory;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/** A {@link PropertiesProvider} that first reads and changes its pool through JMX, and prints what it saw. */
public final class ManagedProvider {
    private ManagedProvider() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        DubboBootstrap.getInstance()
                .service(Probes.service("example", new ProbeService()))
                .start();

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName pool =
                new ObjectName("dev.elasticpool:type=ThreadPool,name=" + System.getProperty("dubbo.protocol.port"));
        String[] text = {String.class.getName()};
        System.out.println("JMX set: " + server.invoke(pool, "set", new Object[] {"threads=25"}, text));
        System.out.println("JMX limit: " + server.getAttribute(pool, "Limit"));
        System.out.println("JMX source: " + ((CompositeData) server.getAttribute(pool, "Sources")).get("threads"));
        System.out.println("JMX calls: " + server.invoke(pool, "calls", null, null));
        System.out.println("JMX stacks: " + server.invoke(pool, "stacks", null, null));
        System.out.println("JMX reset: " + server.invoke(pool, "reset", null, null));
        Lifetime.serve();
    }
}

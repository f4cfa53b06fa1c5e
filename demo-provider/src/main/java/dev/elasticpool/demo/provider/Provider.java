package dev.elasticpool.demo.provider;

import java.io.IOException;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.dubbo.config.ProtocolConfig;
import org.springframework.context.support.ClassPathXmlApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/** Serves what {@code provider.xml} describes. No code here refers to the plugin: the XML names the pool. */
public final class Provider {
    private static final String QOS_PORT = "dubbo.application.qos-port";

    private Provider() {}

    /** Takes one argument, the address of ZooKeeper. */
    public static void main(String[] args) throws IOException {
        if (args.length != 1 || !args[0].startsWith("zookeeper://")) {
            System.err.println(
                    "Usage: java [-Ddubbo.protocol.KEY=VALUE]... -jar demo-provider.jar zookeeper://HOST:PORT");
            System.exit(2);
        }
        Launch.haltWithOwner();
        System.setProperty("demo.registry", args[0]);
        System.setProperty("demo.port", String.valueOf(Launch.freePort()));
        System.getProperties().putIfAbsent(QOS_PORT, String.valueOf(Launch.freePort()));
        try {
            start();
        } catch (RuntimeException e) {
            e.printStackTrace();
            System.err.println("Failed: " + NestedExceptionUtils.getMostSpecificCause(e));
            System.exit(1);
        }
        Launch.serveForever();
    }

    private static void start() {
        ClassPathXmlApplicationContext context = new ClassPathXmlApplicationContext("provider.xml");
        context.registerShutdownHook();
        ProtocolConfig protocol = context.getBean(ProtocolConfig.class);
        ThreadPoolExecutor pool = context.getBean(SamplingPoolWatch.class).start();
        System.out.printf(
                "Ready: %s, at most %d threads, %s protocol on port %d, QoS on port %s%n",
                pool.getClass().getName(),
                pool.getMaximumPoolSize(),
                protocol.getName(),
                protocol.getPort(),
                System.getProperty(QOS_PORT));
    }
}

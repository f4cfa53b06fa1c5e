package dev.elasticpool.bench.rpc;

import java.io.File;

/** What a provider has on its class path beside Dubbo. The consumer's JVM has neither jar, since both hold filters. */
enum Jars {
    STOCK(null),
    PLUGIN("bench.plugin"),
    BASELINE("bench.baseline"),
    SENTINEL("bench.sentinel");

    /** The system property in which {@code run} names the jar. */
    private final String property;

    Jars(String property) {
        this.property = property;
    }

    boolean isGiven() {
        return property == null || System.getProperty(property) != null;
    }

    String classPath() {
        if (Jars.class.getResource("/dev/elasticpool/EagerThreadPool.class") != null) {
            throw new IllegalStateException("The consumer must not have the plugin on its class path");
        }
        String own = System.getProperty("java.class.path");
        return property == null ? own : System.getProperty(property) + File.pathSeparator + own;
    }
}

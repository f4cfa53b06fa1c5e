package dev.elasticpool.bench.rpc;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.apache.dubbo.rpc.model.ModuleModel;

/** This JVM's Dubbo applications: no registry, no QoS port, and nothing beyond 127.0.0.1. */
final class Loopback {
    /** Dubbo replaces any other spelling of the loopback address with the machine's own. */
    static final String HOST = "::ffff:127.0.0.1";

    static final String PROVIDER = "bench-provider";

    private static final Map<String, ModuleModel> APPLICATIONS = new ConcurrentHashMap<>();

    private Loopback() {}

    /** Starts the application on first use. Each has a framework, and so connections, of its own. */
    static ModuleModel application(String name) {
        return APPLICATIONS.computeIfAbsent(name, Loopback::start);
    }

    private static ModuleModel start(String name) {
        ApplicationConfig application = new ApplicationConfig(name);
        application.setQosEnable(false);
        application.setShutwait("0");
        application.setRegisterMode("interface"); // Else the metadata service would listen on every interface.
        DubboBootstrap dubbo =
                name.equals(PROVIDER) ? DubboBootstrap.getInstance() : DubboBootstrap.newInstance(new FrameworkModel());
        dubbo.application(application)
                .registry(new RegistryConfig(RegistryConfig.NO_AVAILABLE))
                .start();
        return dubbo.getApplicationModel().getDefaultModule();
    }
}

package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.TreeSet;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.model.FrameworkModel;

/** More applications in this JVM, which come and go: one in the first application's framework, and one in its own. */
final class Neighbours {
    private Neighbours() {}

    static void run(String settings, ProtocolConfig first) {
        ProtocolConfig secondPort = Direct.protocol("dubbo", settings);
        ProtocolConfig thirdPort = Direct.protocol("dubbo", settings);
        DubboBootstrap second = start(FrameworkModel.defaultModel(), "second", secondPort);
        // Frameworks cannot share a port, not even their metadata services'.
        System.setProperty(
                "dubbo.application.metadata-service-port",
                Direct.protocol("dubbo", "").getPort().toString());
        FrameworkModel framework = new FrameworkModel();
        DubboBootstrap third = start(framework, "third", thirdPort);
        Shop inSecond = Direct.reference(Shop.class, "second", secondPort).get();
        Shop inThird = Direct.reference(Shop.class, "third", thirdPort).get();

        Outcomes.print("a second application", inSecond::name);
        Outcomes.print("a second framework", inThird::name);
        Outcomes.print(
                "crowd, second framework",
                () -> new TreeSet<>(Crowd.gather(call -> inThird.context(true), call -> inThird.context(false))));
        Outcomes.print("a call from the second framework", () -> {
            ReferenceConfig<Shop> reference =
                    new ReferenceConfig<>(third.getApplicationModel().getDefaultModule());
            reference.setInterface(Shop.class);
            reference.setUrl(Direct.reference(Shop.class, null, first).getUrl());
            reference.setTimeout(60_000);
            return reference.get().context(false);
        });
        framework.destroy();
        Outcomes.print("the second application, when the second framework has gone", inSecond::name);
        second.destroy();
    }

    private static DubboBootstrap start(FrameworkModel framework, String name, ProtocolConfig protocol) {
        ServiceConfig<Shop> service = new ServiceConfig<>();
        service.setInterface(Shop.class);
        service.setGroup(name);
        service.setRef(new ShopService(name));
        return DubboBootstrap.newInstance(framework)
                .application(name)
                .registry(new RegistryConfig("N/A"))
                .protocol(protocol)
                .service(service)
                .start();
    }
}

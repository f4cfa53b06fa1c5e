package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.Collections;
import java.util.List;
import org.apache.dubbo.config.ArgumentConfig;
import org.apache.dubbo.config.MethodConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;

/** A provider that calls its consumer back, which the dubbo protocol allows. */
public final class Callbacks {
    /** What the consumer passes. */
    public interface Subscriber {
        String tell(String news);
    }

    /** What the provider serves. */
    public interface Publisher {
        String subscribe(Subscriber subscriber);
    }

    private Callbacks() {}

    static void run(ProtocolConfig protocol) {
        ServiceConfig<Publisher> service =
                Direct.service(Publisher.class, null, subscriber -> subscriber.tell("news"), protocol);
        service.setMethods(withCallback());
        service.setTimeout(60_000);
        service.export();
        ReferenceConfig<Publisher> reference = Direct.reference(Publisher.class, null, protocol);
        // A registry would bring this from the provider. Dubbo 3 overlooks a method that has no plain parameter.
        reference.setUrl(reference.getUrl() + "?methods=subscribe&subscribe.retries=0&subscribe.0.callback=true");
        Outcomes.print("callback", () -> reference.get().subscribe(news -> "read " + news));
    }

    private static List<MethodConfig> withCallback() {
        ArgumentConfig argument = new ArgumentConfig();
        argument.setIndex(0);
        argument.setCallback(true);
        MethodConfig method = new MethodConfig();
        method.setName("subscribe");
        method.setArguments(Collections.singletonList(argument));
        return Collections.singletonList(method);
    }
}

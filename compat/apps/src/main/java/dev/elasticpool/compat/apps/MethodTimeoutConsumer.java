package dev.elasticpool.compat.apps;

import java.util.Collections;
import java.util.concurrent.FutureTask;
import org.apache.dubbo.config.MethodConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;

/**
 * Makes a call wait for longer than its interface's timeout, and far less than its method's. The property {@code ports}
 * names those of the groups "eager" and "tiny" of an {@link EveryPoolProvider}.
 */
public final class MethodTimeoutConsumer {
    private static final int WAIT_MILLIS = 800;

    private MethodTimeoutConsumer() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        Probe control = Direct.reference(Probe.class, "eager", Direct.protocol("dubbo", ""))
                .get();
        ProtocolConfig protocol = Direct.protocol("dubbo", "");
        Probe patient = Direct.reference(Probe.class, "tiny", protocol).get();
        MethodConfig count = new MethodConfig();
        count.setName("count");
        count.setTimeout(9_000);
        ReferenceConfig<Probe> reference = Direct.reference(Probe.class, "tiny", protocol);
        reference.setTimeout(300);
        reference.setMethods(Collections.singletonList(count));
        Probe probe = reference.get();
        patient.count();

        new Thread(new FutureTask<>(patient::hold)).start();
        control.awaitHeld();
        new Thread(new FutureTask<>(() -> {
                    Thread.sleep(WAIT_MILLIS);
                    return control.release();
                }))
                .start();
        Outcomes.print("the call that waited", probe::count);
        Runtime.getRuntime().halt(0);
    }
}

package dev.elasticpool.compat.apps;

import org.apache.dubbo.config.ProtocolConfig;

/**
 * Is a provider and, over loopback, its consumer, on any Dubbo release. The argument is the pool's settings.
 * A second one gives those of another port, for {@link QuietMethod}.
 */
public final class SelfCaller {
    private SelfCaller() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        ProtocolConfig protocol = Direct.protocol("dubbo", args[0]);
        Direct.service(Probe.class, null, new ProbeService(), protocol).export();
        Probe probe = Direct.reference(Probe.class, null, protocol).get();
        for (int call = 0; call < 3; call++) {
            System.out.println("Call ran on " + probe.thread());
        }
        if (args.length > 1) {
            QuietMethod.run(Direct.protocol("dubbo", args[1]));
        }
        System.exit(0);
    }
}

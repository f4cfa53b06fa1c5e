package dev.elasticpool.compat.apps;

import java.util.Collections;
import java.util.List;
import org.apache.dubbo.config.ProtocolConfig;

/** Calls a method for the first time while another hangs, on a pool of {@link Crowd#THREADS} with fair shares. */
public final class QuietMethod {
    /** Begins the line that tells what happened, which goes on with the protocol's name. */
    public static final String PREFIX = "A quiet method on ";

    /** Ends that line if all went well. */
    public static final String SERVED = ": served while the others hung, then 24 of them";

    /** A service with a method that hangs. */
    public interface Counter {
        String open();

        String hang();

        String ask();
    }

    /** The one implementation of {@link Counter}. */
    public static final class CounterService implements Counter {
        @Override
        public String open() {
            return "open";
        }

        @Override
        public String hang() {
            Crowd.hold();
            return "hung";
        }

        @Override
        public String ask() {
            return Crowd.holding() ? "served while the others hung" : "served late";
        }
    }

    private QuietMethod() {}

    public static void run(ProtocolConfig... protocols) throws Exception {
        Direct.service(Counter.class, null, new CounterService(), protocols).export();
        for (ProtocolConfig protocol : protocols) {
            Counter counter = Direct.reference(Counter.class, null, protocol).get();
            counter.open(); // A port that has seen only one method keeps no thread back.
            List<String> outcomes = Crowd.beside(call -> counter.hang(), counter::ask);
            System.out.println(PREFIX + protocol.getName() + ": " + outcomes.get(0) + ", then "
                    + Collections.frequency(outcomes, "hung") + " of them");
        }
    }
}

package dev.elasticpool.compat.apps;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.management.ObjectName;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.service.GenericService;

/** Sends generic calls to a method that has {@code max-running=1}, and prints how many run at once. */
public final class GenericCalls {
    private static final int CALLS = 8;
    private static final Semaphore RELEASES = new Semaphore(0);

    /** A service whose method waits to be released. */
    public interface Capped {
        boolean hold();
    }

    /** The one implementation of {@link Capped}. */
    public static final class CappedService implements Capped {
        @Override
        public boolean hold() {
            RELEASES.acquireUninterruptibly();
            return true;
        }
    }

    private GenericCalls() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        ProtocolConfig protocol = Direct.protocol("dubbo", "threadpool=eager,threads=16,queues=100,fair-share=true");
        ServiceConfig<Capped> service = Direct.service(Capped.class, null, new CappedService(), protocol);
        service.setParameters(new HashMap<>(Collections.singletonMap("hold.max-running", "1")));
        service.export();
        ReferenceConfig<?> reference = Direct.reference(Capped.class, null, protocol);
        reference.setGeneric("true");
        GenericService generic = (GenericService) reference.get();
        Outcomes.print("$invoke", () -> crowd(protocol, () -> generic.$invoke("hold", new String[0], new Object[0])));
        Outcomes.print(
                "$invokeAsync",
                () -> crowd(
                        protocol,
                        () -> generic.$invokeAsync("hold", new String[0], new Object[0])
                                .join()));
        System.exit(0);
    }

    private static String crowd(ProtocolConfig protocol, Supplier<Object> call) throws Exception {
        List<CompletableFuture<Object>> calls = new ArrayList<>();
        while (calls.size() < CALLS) {
            calls.add(CompletableFuture.supplyAsync(call, task -> new Thread(task).start()));
        }
        ObjectName pool = new ObjectName("dev.elasticpool:type=ThreadPool,name=" + protocol.getPort());
        int waiting = 0;
        while (RELEASES.getQueueLength() == 0 || RELEASES.getQueueLength() + waiting < CALLS) {
            Thread.sleep(5);
            waiting = (Integer) ManagementFactory.getPlatformMBeanServer().getAttribute(pool, "Queued");
        }
        String outcome = RELEASES.getQueueLength() + " at once, " + waiting + " waiting";
        RELEASES.release(CALLS);
        calls.forEach(CompletableFuture::join);
        return outcome;
    }
}

package dev.elasticpool.compat.apps.virtual;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.dubbo.rpc.RpcException;

/** Prints how real calls fare on virtual threads. The arguments name the pools. The JVM must have one carrier. */
public final class VirtualCalls {
    private static final ExecutorService CALLERS = Executors.newCachedThreadPool();

    private VirtualCalls() {}

    public static void main(String[] pools) throws Exception {
        Lifetime.haltOnFailure();
        for (String protocol : new String[] {"dubbo", "tri"}) {
            for (String pool : pools) {
                DeskPort port = port(protocol, "threadpool=" + pool + ",queues=100,threads=" + Crowd.THREADS);
                String on = pool + " " + protocol + " ";
                Outcomes.print(on + "thread", port.desk::kind);
                Outcomes.print(on + "crowd", () -> crowd(port));
                Outcomes.print(on + "switched", () -> switchUnderLoad(port));
                Outcomes.print(on + "late", () -> shed(port));
            }
            Outcomes.print(protocol + " sizing", () -> size(port(protocol, "threadpool=adaptive-core")));
        }
        Outcomes.print("monitor", () -> pin(port("dubbo", "threadpool=eager,threads=8,queues=100")));
        Runtime.getRuntime().halt(0);
    }

    private static DeskPort port(String protocol, String settings) throws Exception {
        return new DeskPort(protocol, "virtual-threads=true," + settings);
    }

    private static Set<String> crowd(DeskPort port) throws Exception {
        return new TreeSet<>(Crowd.beside(call -> port.desk.hold(), () -> {
            Patience.until(() -> port.number("Running") + port.number("Queued") == Crowd.THREADS + Crowd.WAITERS);
            long running = port.number("Running");
            return "bounded=" + (running > 0 && running <= Crowd.THREADS)
                    + " stacks=" + port.ask("stacks").contains("Desk.hold")
                    + " calls=" + port.ask("calls").contains("Desk.hold")
                    + " quiet=" + port.desk.kind();
        }));
    }

    /** Returns every outcome that callers had while the kind of thread went to and fro. */
    private static Set<String> switchUnderLoad(DeskPort port) throws Exception {
        Set<String> outcomes = ConcurrentHashMap.newKeySet();
        during(8, () -> outcomes.add(Outcomes.of(port.desk::kind)), () -> {
            for (int turn = 0; turn < 10; turn++) {
                for (String kind : new String[] {"platform", "virtual"}) {
                    port.set("virtual-threads=" + kind.equals("virtual"));
                    Patience.until(() -> port.desk.kind().equals(kind));
                    outcomes.add(kind);
                }
            }
            return null;
        });
        return new TreeSet<>(outcomes);
    }

    private static String shed(DeskPort port) throws Exception {
        Desk hasty = port.withTimeout(300);
        port.set("threads=1");
        String outcome = Crowd.behind(call -> port.desk.hold(), () -> {
            boolean failed = fails(hasty::count);
            Patience.until(() -> port.number("Shed") > 0);
            return "failed=" + failed;
        });
        return outcome + " ran=" + (port.desk.count() - 1);
    }

    private static String size(DeskPort port) throws Exception {
        Desk hasty = port.withTimeout(500);
        during(40, () -> fails(hasty::query), () -> {
            Patience.until(() -> port.ask("calls").contains("for their turn in"));
            return null;
        });
        return "limited, then " + port.desk.query();
    }

    /** Where monitors pin, nothing else runs until the holder leaves. */
    private static String pin(DeskPort port) throws Exception {
        Desk other = Boolean.getBoolean("pins") ? port.withTimeout(500) : port.desk;
        port.desk.kind();
        String outcome =
                Crowd.behind(call -> port.desk.holdInMonitor(), () -> fails(other::kind) ? "stalled" : "served");
        return outcome + ", then " + port.desk.kind();
    }

    private static void during(int callers, Callable<?> call, Callable<?> step) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        List<Future<?>> loops = new ArrayList<>();
        for (int caller = 0; caller < callers; caller++) {
            loops.add(CALLERS.submit(() -> {
                while (!over.get()) {
                    call.call();
                }
                return null;
            }));
        }
        try {
            step.call();
        } finally {
            over.set(true);
        }
        for (Future<?> loop : loops) {
            loop.get();
        }
    }

    private static boolean fails(Callable<?> call) throws Exception {
        try {
            call.call();
            return false;
        } catch (RpcException e) {
            return true;
        }
    }
}

package dev.elasticpool.compat.apps;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.RpcException;

/** Calls each service group named in its arguments, and prints what happened. It overloads the group "tiny". */
public final class Consumer {
    private static final int CALLS = 20;
    private static final int HASTY_MILLIS = 100;

    private Consumer() {}

    public static void main(String[] groups) throws InterruptedException {
        Lifetime.haltOnFailure();
        DubboBootstrap.getInstance().start();
        for (String group : groups) {
            Probe probe = refer(group, Probes.PATIENT_MILLIS);
            for (int call = 0; call < CALLS; call++) {
                System.out.println("Call to " + group + " ran on " + probe.thread());
            }
            if (group.equals("tiny")) {
                overload(probe, refer(group, HASTY_MILLIS), refer("eager", Probes.PATIENT_MILLIS));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static Probe refer(String group, int timeoutMillis) {
        return Probes.reference(group, timeoutMillis).get();
    }

    /** Takes the only thread, sends calls that expire, and then more than the queue holds. */
    private static void overload(Probe tiny, Probe hasty, Probe control) throws InterruptedException {
        Thread holder = new Thread(() -> {
            try {
                tiny.hold();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        holder.start();
        control.awaitHeld();
        System.out.println("First queued call: " + outcome(hasty::count));
        System.out.println("Second queued call: " + outcome(hasty::count));
        BlockingQueue<String> outcomes = new LinkedBlockingQueue<>();
        for (int call = 0; call < 3; call++) {
            new Thread(() -> outcomes.add(outcome(tiny::thread))).start();
        }
        System.out.println("Call to a full pool: " + outcomes.take());
        // The refusal shows that the earlier calls have arrived. Let them age by the provider's clock too.
        Thread.sleep(2L * HASTY_MILLIS);
        control.release();
        holder.join();
        while (outcome(tiny::thread).contains("EXHAUSTED")) {
            Thread.yield();
        }
        System.out.println("Expired calls that were run: " + (tiny.count() - 1));
    }

    private static String outcome(Runnable call) {
        try {
            call.run();
            return "served";
        } catch (RpcException e) {
            return e.isTimeout() ? "timed out" : e.getMessage().replace('\n', ' ');
        }
    }
}

package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Timeline.MS;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodLimit;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.admission.Schedulers;
import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Simulation;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import dev.elasticpool.traffic.Traffic;
import java.util.HashMap;
import java.util.Map;

/** A pool with {@code fair-share} in virtual time. The real {@link Scheduler} makes every decision, limits included. */
final class SimulatedGate {
    private static final String OWN_APPLICATION = "provider";

    private final Timeline time;
    private final Scheduler scheduler;
    private final Map<String, MethodShare> methods = new HashMap<>();
    private boolean ticking;
    private int mostWaiting;

    private SimulatedGate(Timeline time, int threads, int lowestLimit) {
        this.time = time;
        scheduler = Schedulers.fair(time.now());
        scheduler.setBounds(threads, SimulatedPool.QUEUES, Long.MAX_VALUE);
        scheduler.setLowestLimit(lowestLimit);
    }

    /** {@code adaptive-core} with no sizes set. */
    static SimulatedGate adaptive(Timeline time) {
        return new SimulatedGate(time, SimulatedPool.THREADS, 1);
    }

    static SimulatedGate eager(Timeline time, int threads) {
        return new SimulatedGate(time, threads, 0);
    }

    Endpoint method(String name) {
        return method(name, "shop", false);
    }

    /** A method whose handler gives its thread back at once, and completes a future later. */
    Endpoint futureMethod(String name) {
        return method(name, "shop", true);
    }

    /** A method as the provider's own handlers call it. */
    Endpoint nestedMethod(String name) {
        return method(name, OWN_APPLICATION, false);
    }

    Endpoint method(String name, String caller, boolean future) {
        MethodShare method = methods.computeIfAbsent(name, key -> new MethodShare(key, new Cap(), time.now()));
        return (work, timeout, reply) -> {
            Call call = new SimulatedCall(method, caller, time.now(), work, future, reply);
            call.sheddable = timeout != Endpoint.NO_TIMEOUT;
            call.timeoutNanos = call.sheddable ? timeout : 0;
            if (scheduler.admit(call, time.now()) != Call.State.WAITING) {
                ((SimulatedCall) call).proceed();
            }
            act();
        };
    }

    Simulation.Pool serving(Traffic traffic) {
        return (index, step, reply) -> {
            Operation of = index == Simulation.NESTED ? null : traffic.methods().get(index);
            MethodShare method =
                    methods.computeIfAbsent("m" + index, key -> new MethodShare(key, new Cap(), time.now()));
            Call call = new SimulatedCall(
                    method,
                    of == null ? OWN_APPLICATION : of.application(),
                    time.now(),
                    step,
                    of != null && of.kind() == Operation.Kind.FUTURE,
                    reply::accept);
            call.timeoutNanos =
                    of == null ? 1000 * MS : of.timeout() == Operation.Timeout.SENT ? of.timeoutMillis() * MS : 0;
            call.sheddable = call.timeoutNanos > 0 && (of == null || of.kind() != Operation.Kind.VOID);
            if (scheduler.admit(call, time.now()) != Call.State.WAITING) {
                ((SimulatedCall) call).proceed();
            }
            act();
        };
    }

    MethodLimit limit(String method) {
        return methods.get(method).limit();
    }

    int mostWaiting() {
        return mostWaiting;
    }

    private void act() {
        mostWaiting = Math.max(mostWaiting, scheduler.waiting());
        Schedulers.takeDecided(scheduler).forEach(call -> ((SimulatedCall) call).proceed());
        if (!ticking && scheduler.waiting() > 0) {
            ticking = true;
            time.after(10 * MS, () -> {
                ticking = false;
                scheduler.tick(time.now());
                act();
            });
        }
    }

    private final class SimulatedCall extends Call {
        private final Step work;
        private final boolean future;
        private final Endpoint.Reply reply;

        SimulatedCall(MethodShare method, String caller, long now, Step work, boolean future, Endpoint.Reply reply) {
            super(method, caller, Priority.NORMAL, now);
            this.work = work;
            this.future = future;
            this.reply = reply;
        }

        void proceed() {
            if (state() != State.RUNNING) {
                reply.accept(false);
                return;
            }
            work.start(() -> {
                scheduler.release(this, false, time.now());
                scheduler.complete(this, time.now());
                reply.accept(true);
                act();
            });
            if (future) {
                scheduler.release(this, true, time.now());
                act();
            }
        }
    }
}

package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Timeline.MS;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.admission.Schedulers;
import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Processors;
import dev.elasticpool.traffic.SimulatedThread;
import dev.elasticpool.traffic.Simulation;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import dev.elasticpool.traffic.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A provider's pool in virtual time. The real {@link Scheduler} makes every decision, limits included. */
public final class SimulatedGate {
    public static final int THREADS = 200;
    public static final int QUEUES = 1000;

    /** Of {@code eager} with no {@code threads}. */
    static final int CEILING = 5000;

    private static final String OWN_APPLICATION = "provider";
    private static final long PUBLISHED_TIMEOUT = 1000 * MS;

    public final Scheduler scheduler;

    private final Timeline time;

    /** What the pool's clock reads at the start. */
    private final long origin;

    private final Map<String, MethodShare> methods = new HashMap<>();
    private final Set<SimulatedCall> running = new LinkedHashSet<>();

    /** Stand for identity hash codes, which would differ from run to run. */
    private final Map<Object, Integer> places = new IdentityHashMap<>();

    /** Busy cores keep the keeper from its looks. */
    long lookDelay;

    private boolean ticking;
    private boolean looking;
    private int mostWaiting;

    public SimulatedGate(Timeline time, int threads, int queues, boolean adaptive) {
        this(time, threads, queues, adaptive, 0);
    }

    SimulatedGate(Timeline time, int threads, int queues, boolean adaptive, long origin) {
        this.time = time;
        this.origin = origin;
        scheduler = Schedulers.fair(now());
        scheduler.setBounds(threads, queues, Long.MAX_VALUE / 2);
        scheduler.setWatching(adaptive, 1);
    }

    /** {@code adaptive-core} with no sizes set. */
    static SimulatedGate adaptive(Timeline time) {
        return new SimulatedGate(time, THREADS, QUEUES, true);
    }

    public Endpoint method(String name) {
        return method(name, "shop", Operation.Kind.VALUE, PUBLISHED_TIMEOUT);
    }

    /** A method whose handler gives its thread back at once, and completes a future later. */
    Endpoint futureMethod(String name) {
        return method(name, "shop", Operation.Kind.FUTURE, PUBLISHED_TIMEOUT);
    }

    /** A method as the provider's own handlers call it. */
    Endpoint nestedMethod(String name) {
        return method(name, OWN_APPLICATION, Operation.Kind.VALUE, PUBLISHED_TIMEOUT);
    }

    public Endpoint method(String name, String caller, Operation.Kind kind, long published) {
        MethodShare method = methods.computeIfAbsent(name, key -> new MethodShare(key, new Cap(), now()));
        return (step, timeout, reply) -> {
            SimulatedCall call = new SimulatedCall(method, caller, step, kind == Operation.Kind.FUTURE, reply);
            call.timeoutNanos = timeout == Endpoint.NO_TIMEOUT ? 0 : timeout;
            call.patienceNanos = timeout == Endpoint.NO_TIMEOUT ? published : timeout;
            call.sheddable = call.timeoutNanos > 0 && kind != Operation.Kind.VOID;
            if (scheduler.admit(call, now()) != Call.State.WAITING) {
                call.proceed();
            }
            act();
        };
    }

    Simulation.Pool serving(Traffic traffic) {
        return (index, step, reply) -> {
            if (index == Simulation.NESTED) {
                nestedMethod("nested").submit(step, PUBLISHED_TIMEOUT, reply::accept);
                return;
            }
            Operation of = traffic.methods().get(index);
            long timeout = of.timeoutMillis() * MS;
            method(
                            "m" + index,
                            of.application(),
                            of.kind(),
                            of.timeout() == Operation.Timeout.PUBLISHED ? timeout : PUBLISHED_TIMEOUT)
                    .submit(
                            step,
                            of.timeout() == Operation.Timeout.SENT ? timeout : Endpoint.NO_TIMEOUT,
                            reply::accept);
        };
    }

    private long now() {
        return origin + time.now();
    }

    MethodLimit limit(String method) {
        return methods.get(method).limit;
    }

    int mostWaiting() {
        return mostWaiting;
    }

    void act() {
        mostWaiting = Math.max(mostWaiting, scheduler.waiting());
        Schedulers.takeDecided(scheduler).forEach(call -> ((SimulatedCall) call).proceed());
        if (!ticking && scheduler.waiting() > 0) {
            ticking = true;
            time.after(10 * MS, () -> {
                ticking = false;
                scheduler.tick(now());
                act();
            });
        }
        if (!looking && scheduler.needsLooks()) {
            looking = true;
            time.after(MethodLimits.LOOK_NANOS + lookDelay, this::look);
        }
    }

    private void look() {
        looking = false;
        Look look = new Look();
        Map<Processors, List<Call>> computing = new LinkedHashMap<>();
        for (SimulatedCall call : running) {
            Object blocker = call.thread.parkedOn;
            if (blocker instanceof Processors processors) {
                computing.computeIfAbsent(processors, key -> new ArrayList<>()).add(call);
            } else {
                call.show(
                        look,
                        blocker == null ? Look.NOWHERE : places.computeIfAbsent(blocker, key -> places.size() + 1),
                        now());
            }
        }
        computing.forEach((processors, calls) -> Call.showComputing(calls, processors.cores, look, now()));
        scheduler.moveLimits(look, now());
        scheduler.tick(now());
        act();
    }

    private final class SimulatedCall extends Call {
        final SimulatedThread thread = new SimulatedThread();

        private final Step step;
        private final boolean future;
        private final Endpoint.Reply reply;

        SimulatedCall(MethodShare method, String caller, Step step, boolean future, Endpoint.Reply reply) {
            super(method, caller, Priority.NORMAL, now());
            this.step = step;
            this.future = future;
            this.reply = reply;
        }

        void proceed() {
            if (state() != State.RUNNING) {
                reply.accept(false);
                return;
            }
            running.add(this);
            time.on(
                    thread,
                    () -> step.start(() -> {
                        running.remove(this);
                        scheduler.release(this, false, now());
                        scheduler.complete(this, now());
                        act();
                        reply.accept(true);
                    }));
            if (future) {
                running.remove(this);
                scheduler.release(this, true, now());
                act();
            }
        }
    }
}

package dev.elasticpool.internal.gate;

import static dev.elasticpool.internal.engine.LincheckWorld.check;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Schedulers;
import dev.elasticpool.internal.engine.Counts;
import dev.elasticpool.internal.engine.LincheckWorld;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.dubbo.remoting.exchange.Request;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Model-checks the real gate, scheduler and engine of a pool with one thread, one race a test. */
class GateLincheckTest {
    private static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 4);
    private static final long TIMEOUT_NANOS = 500_000_000;

    /** One run of a race, with its calls and tasks. */
    private static final class Scene {
        final LincheckWorld world;
        final Gate gate;
        final MethodShare method = new MethodShare("m", new Cap(), 0);
        final AtomicInteger[] outcomes = new AtomicInteger[4];
        int sent;

        Scene(int lead) {
            world = LincheckWorld.withPool(lead, draft -> {
                draft.threads = 1;
                draft.queues = 2;
            });
            gate = world.pool.openGate(Probe.TRANSPORT);
            world.startActorsFor(gate.handOver.answerers.engine);
            world.passTime(1);
            world.invariants = this::checkInvariants;
            gate.setFair(true);
        }

        Probe call() {
            Probe call = new Probe(world.pool, method, "app", Priority.NORMAL, () -> {}).timeout(TIMEOUT_NANOS);
            outcomes[sent++] = call.outcomes;
            return call;
        }

        /** Takes the one slot with no worker, so that a race has room for other threads. Running this gives it back. */
        Runnable takeTheSlot() {
            Probe holder = new Probe(world.pool, method, "app", Priority.NORMAL, () -> {});
            CurrentTask task = new CurrentTask(false);
            check(gate.admit(holder, task) == Call.State.RUNNING, "the slot was not free");
            task.next = holder; // So that the next call goes to a worker.
            return () -> gate.release(task, false);
        }

        /** Parks a call as a worker would, within a task's count. */
        void park(Probe call) {
            if (world.engine.holdUnlessShutDown()) {
                if (gate.admit(call, new CurrentTask(false)) != Call.State.WAITING) {
                    start(call);
                }
                world.engine.letGo();
            } else {
                call.abandon();
            }
        }

        /** Leaves a call that did not have to wait to a worker, as if it had. */
        private void start(Probe call) {
            if (call.state() == Call.State.RUNNING) {
                gate.handOver.start(call);
            } else {
                call.run();
            }
        }

        void send(Probe call) {
            Runnable request = call.new Request();
            check(gate.intake.submit(request, request, Transport.Origin.ANSWERS_REFUSALS, false) == null, "refused");
        }

        Probe waitingCall() {
            Probe call = call();
            park(call);
            return call;
        }

        Runnable submitter() {
            Counted task = new Counted();
            outcomes[sent++] = task.outcomes;
            return () -> task.outcomes.addAndGet(gate.intake.submit(task) == null ? 0 : 1);
        }

        void stop() {
            for (Runnable task : gate.stop()) {
                if (task instanceof Probe.Request request) {
                    request.handedBack();
                } else {
                    ((Counted) task).outcomes.incrementAndGet();
                }
            }
        }

        private void checkInvariants() {
            int undecided = 0;
            for (int i = 0; i < sent; i++) {
                check(outcomes[i].get() <= 1, "a call had two outcomes");
                undecided += 1 - outcomes[i].get();
            }
            long counts = world.engine.counts();
            check(undecided == gate.someWaiting(outcomes.length).size(), "a call is neither decided nor waiting");
            check(Counts.load(counts) == Math.min(1, undecided), "the hold was leaked or lost");
            check(undecided == 0 || world.keeperIsAwake, "a call waits while the keeper sleeps");
            check(world.pool.isTerminated() == (Counts.isShutDown(counts) && undecided == 0), "wrong termination");
        }
    }

    private static final class Counted implements Runnable {
        final AtomicInteger outcomes = new AtomicInteger();

        @Override
        public void run() {
            outcomes.incrementAndGet();
        }
    }

    /** Lincheck instruments classes on first use, within a run's time limit. In steps, a busy host stays within it. */
    @BeforeAll
    static void instrumentInSteps() {
        Consumer<Scene> waits = scene -> {
            Runnable release = scene.takeTheSlot();
            scene.waitingCall();
            release.run();
        };
        play(new Scene(0), waits); // Runs the static initialisers unwatched.
        Lincheck.runConcurrentTest(1, () -> new LincheckWorld(0, draft -> {}));
        Lincheck.runConcurrentTest(1, () -> Schedulers.fair(0));
        Lincheck.runConcurrentTest(1, () -> new Scene(0));
        Lincheck.runConcurrentTest(1, () -> new Scene(0).takeTheSlot().run());
        Lincheck.runConcurrentTest(1, () -> play(new Scene(0), waits));
    }

    private static void explore(Consumer<Scene> scenario) {
        for (int i = 0; i < 2; i++) {
            int lead = i;
            Lincheck.runConcurrentTest(INTERLEAVINGS, () -> play(new Scene(lead), scenario));
        }
    }

    private static void play(Scene scene, Consumer<Scene> scenario) {
        try {
            scenario.accept(scene);
            scene.world.finish();
        } catch (AssertionError | InterruptedException failure) {
            scene.world.abandon();
            throw new AssertionError(failure.getMessage(), failure);
        }
    }

    @Test
    void parkingAgainstTheLastHandOverAndShutdown() {
        explore(scene -> {
            Runnable release = scene.takeTheSlot();
            scene.waitingCall();
            Probe second = scene.call();
            scene.world.race(() -> scene.park(second), () -> {
                release.run();
                scene.world.engine.shutdown();
            });
        });
    }

    @Test
    void expiryAgainstAReleaseAndACancellation() {
        explore(scene -> {
            Runnable release = scene.takeTheSlot();
            scene.waitingCall();
            scene.world.passTime(TIMEOUT_NANOS - 1);
            scene.waitingCall().cancelled = true;
            scene.world.race(scene.world::keep, release);
        });
    }

    @Test
    void parkingAgainstTheKeeperFallingAsleep() {
        explore(scene -> {
            Runnable release = scene.takeTheSlot();
            Probe first = scene.waitingCall();
            scene.gate.remove(first, Call.State.WITHDRAWN);
            Probe second = scene.call();
            scene.world.race(scene.world::keep, () -> scene.park(second));
            release.run();
            scene.world.settle();
        });
    }

    @Test
    void submitAndHandOverAgainstShutdownNow() {
        explore(scene -> {
            Runnable release = scene.takeTheSlot();
            scene.waitingCall();
            Runnable submit = scene.submitter();
            scene.world.race(
                    () -> {
                        release.run();
                        submit.run();
                    },
                    scene::stop);
        });
    }

    @Test
    void switchingOffAndOnAgainstAResizeAndARelease() {
        explore(scene -> {
            Runnable release = scene.takeTheSlot();
            scene.submitter().run();
            scene.world.race(
                    () -> {
                        scene.gate.setFair(false);
                        scene.gate.setFair(true);
                    },
                    () -> {
                        scene.world.pool.change(draft -> draft.threads = 2);
                        release.run();
                    });
        });
    }

    @Test
    void aSlotThatIsHandedToTheSameThreadAgainstShutdownNow() {
        explore(scene -> {
            Probe first = new Probe(scene.world.pool, scene.method, "app", Priority.NORMAL, scene::waitingCall);
            scene.outcomes[scene.sent++] = first.outcomes;
            scene.send(first);
            scene.world.race(scene::stop);
        });
    }

    @Test
    void twoArrivalsOnOneThreadKeepTheirOrder() {
        explore(scene -> {
            Probe first = scene.call();
            scene.send(first);
            scene.world.passTime(1);
            Probe second = new Probe(
                    scene.world.pool,
                    scene.method,
                    "app",
                    Priority.NORMAL,
                    () -> check(first.outcome != null, "overtook"));
            scene.outcomes[scene.sent++] = second.outcomes;
            scene.send(second);
            scene.world.race();
        });
    }
}

package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.LincheckWorld.check;

import dev.elasticpool.internal.calls.Cap;
import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Priority;
import dev.elasticpool.internal.calls.Scheduler;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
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
        final MethodShare method = new MethodShare("m", new Cap());
        final AtomicInteger[] outcomes = new AtomicInteger[4];
        int sent;

        Scene(int lead) {
            world = LincheckWorld.withPool(lead, draft -> {
                draft.threads = 1;
                draft.queues = 2;
            });
            gate = world.pool.gate();
            world.invariants = this::checkInvariants;
            gate.setOn(true);
        }

        Probe call() {
            Probe call = new Probe(world.pool, method, "app", Priority.NORMAL, () -> {}).timeout(TIMEOUT_NANOS);
            outcomes[sent++] = call.outcomes;
            return call;
        }

        /** Takes the one slot with no worker, so that a race has room for other threads. Running this gives it back. */
        Runnable takeTheSlot() {
            Probe holder = new Probe(world.pool, method, "app", Priority.NORMAL, () -> {});
            check(gate.tryStart(holder, CurrentTask.ofWorker(world.pool)), "the slot was not free");
            return () -> gate.release(holder, false);
        }

        /** Parks a call as a worker would, within a task's count. */
        void park(Probe call) {
            if (world.engine.holdUnlessShutDown()) {
                gate.park(call);
                world.engine.letGo();
            } else {
                call.abandon();
            }
        }

        Probe waitingCall() {
            Probe call = call();
            park(call);
            return call;
        }

        Runnable submitter() {
            Counted task = new Counted();
            outcomes[sent++] = task.outcomes;
            return () -> task.outcomes.addAndGet(gate.admit(task) == null ? 0 : 1);
        }

        void stop() {
            for (Runnable task : gate.stop()) {
                ((Counted) task).outcomes.incrementAndGet();
            }
        }

        private void checkInvariants() {
            int undecided = 0;
            for (int i = 0; i < sent; i++) {
                check(outcomes[i].get() <= 1, "a call had two outcomes");
                undecided += 1 - outcomes[i].get();
            }
            long counts = world.engine.counts();
            check(undecided == gate.waitingCalls().size(), "a call is neither decided nor waiting");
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
        Lincheck.runConcurrentTest(1, () -> new Scheduler(0));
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
            scene.gate.remove(first, Probe.State.WITHDRAWN);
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
                        scene.gate.setOn(false);
                        scene.gate.setOn(true);
                    },
                    () -> {
                        scene.world.pool.change(draft -> draft.threads = 2);
                        release.run();
                    });
        });
    }
}

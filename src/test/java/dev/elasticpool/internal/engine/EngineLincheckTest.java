package dev.elasticpool.internal.engine;

import static dev.elasticpool.internal.engine.LincheckWorld.check;

import dev.elasticpool.internal.engine.LincheckWorld.Task;
import dev.elasticpool.internal.engine.TaskQueue.Node;
import java.util.function.Consumer;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/**
 * Model-checks the real engine, one race a test. {@link LincheckWorld#race} checks the invariants after each
 * interleaving, so a test states only what is particular to its race.
 */
class EngineLincheckTest {
    private static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 50);

    private record Sizes(int threads, int core, int queues) {}

    /** Checks a scenario once with each of its race's first {@code leads} threads in the lead. */
    private static void explore(Sizes sizes, int leads, Consumer<LincheckWorld> scenario) {
        for (int i = 0; i < leads; i++) {
            int lead = i;
            Lincheck.runConcurrentTest(INTERLEAVINGS, () -> play(sizes, lead, scenario));
        }
    }

    private static void play(Sizes sizes, int lead, Consumer<LincheckWorld> scenario) {
        LincheckWorld world = new LincheckWorld(lead, draft -> {
            draft.threads = sizes.threads;
            draft.coreThreads = sizes.core;
            draft.queues = sizes.queues;
        });
        try {
            scenario.accept(world);
            world.finish();
        } catch (AssertionError | InterruptedException failure) {
            world.abandon();
            throw new AssertionError(failure.getMessage(), failure);
        }
    }

    @Test
    void submitAgainstTheOnlyWorkersTimeOut() {
        explore(new Sizes(1, 1, 0), 2, world -> {
            world.idleWorkers(0);
            world.passKeepAlive();
            world.race(world.quick()::submit);
            world.quick().submit(); // Waking must still work.
            world.settle();
        });
    }

    @Test
    void submitAgainstATimeOutWithTheOtherWorkerBlocked() {
        explore(new Sizes(2, 2, 0), 1, world -> {
            world.blocking().submit();
            world.idleWorkers(0);
            world.passKeepAlive();
            Task task = world.quick();
            world.race(task::submit);
            check(task.started, "the task did not run");
        });
    }

    @Test
    void submitAgainstTheLastSearcherParking() {
        explore(new Sizes(1, 1, 0), 2, world -> {
            world.idleWorkers(1);
            world.quick().submit();
            handBack(world.engine.withdrawOldest());
            Task task = world.quick();
            world.race(task::submit);
            check(task.started, "the task did not run");
        });
    }

    @Test
    void runningWorkerTakesTheTaskMeantForAWokenOne() {
        explore(new Sizes(2, 2, 1), 1, world -> {
            world.engine.prestart();
            world.settle();
            world.engine.prestart();
            Task first = world.blocking();
            Task second = world.blocking();
            first.submit();
            world.race(second::submit);
            check(first.started && second.started, "a task waits beside an idle worker");
        });
    }

    @Test
    void tasksThatWaitForEachOtherAllStartFromOneIdleWorker() {
        explore(new Sizes(3, 1, 0), 1, world -> {
            world.idleWorkers(1);
            world.race(world.blocking()::submit, world.blocking()::submit, world.blocking()::submit);
            check(world.workers() == 3, "a party is missing");
        });
    }

    @Test
    void searcherWakesASuccessorBeforeItBlocks() {
        explore(new Sizes(2, 2, 0), 1, world -> {
            world.idleWorkers(2);
            world.blocking().submit();
            Task second = world.blocking();
            world.race(second::submit);
            check(second.started, "a task waits beside an idle worker");
        });
    }

    @Test
    void forkedSearchersAgainstASubmit() {
        explore(new Sizes(4, 4, 0), 2, world -> {
            world.idleWorkers(4);
            world.blocking().submit();
            world.settle(); // Its worker stays blocked, so the next searcher forks.
            world.blocking().submit();
            world.quick().submit();
            world.race(world.blocking()::submit);
            world.quick().submit(); // Waking must still work.
            world.settle();
        });
    }

    @Test
    void timeOutsJustAboveTheFloor() {
        explore(new Sizes(2, 2, 0), 1, world -> {
            world.idleWorkers(1);
            world.passKeepAlive();
            world.race();
            check(world.workers() == 1, "the pool is not at its floor");
        });
    }

    @Test
    void twoSubmittersForTheLastSlot() {
        explore(new Sizes(1, 0, 0), 1, world -> {
            Task first = world.blocking();
            Task second = world.blocking();
            world.race(first::submit, second::submit);
            Task loser = first.started ? second : first;
            check(
                    first.started != second.started && loser.refusal == RefusalReason.FULL,
                    "not exactly one was refused");
        });
    }

    @Test
    void twoSubmittersForTheLastWorker() {
        explore(new Sizes(1, 0, 1), 1, world -> {
            world.race(world.blocking()::submit, world.blocking()::submit);
            check(world.engine.roster().largest() == 1, "a thread was started above the limit");
        });
    }

    @Test
    void twoWorkersFindASurplusOfOne() {
        explore(new Sizes(2, 2, 0), 1, world -> {
            world.engine.prestart();
            world.engine.prestart();
            world.engine.updateSpec(spec -> spec.with(draft -> draft.coreThreads = 0));
            world.engine.setWantedLimit(1);
            world.race();
            check(world.workers() == 1, "both left");
        });
    }

    @Test
    void submitAgainstShutdown() {
        explore(new Sizes(1, 1, 0), 2, world -> {
            world.idleWorkers(1);
            Task task = world.quick();
            world.race(task::submit, world.engine::shutdown);
            check(task.started || task.refusal == RefusalReason.SHUT_DOWN, "the task was neither run nor refused");
        });
    }

    @Test
    void submitAgainstShutdownNow() {
        explore(new Sizes(1, 0, 0), 1, world -> {
            Task task = world.quick();
            world.race(task::submit, () -> stop(world));
        });
    }

    @Test
    void shutdownNowInterruptsATaskThatIsJustStarting() {
        explore(new Sizes(1, 0, 0), 1, world -> {
            Task task = world.task(() -> {
                world.block();
                check(Thread.interrupted(), "the interrupt was lost");
            });
            task.submit();
            world.race(() -> stop(world));
        });
    }

    @Test
    void startFailsWhileAnotherTaskCountsOnThatWorker() {
        explore(new Sizes(1, 0, 1), 1, world -> {
            world.refuseStarts(1);
            Task first = world.quick();
            Task second = world.quick();
            world.race(first::submit, second::submit);
            check(first.started || second.started, "one failed start cost two tasks");
        });
    }

    @Test
    void limitRisesWithABacklogWhileASurplusWorkerLeaves() {
        explore(new Sizes(2, 0, 0), 1, world -> {
            world.blocking().submit();
            world.settle();
            Task backlog = world.quick();
            backlog.submit();
            world.engine.setWantedLimit(1);
            world.race(() -> world.engine.setWantedLimit(2));
            check(backlog.started, "the backlog did not get a worker");
        });
    }

    @Test
    void limitFallsWhileTheLeaverHoldsTheDutyToWake() {
        explore(new Sizes(2, 2, 0), 1, world -> {
            world.idleWorkers(0);
            Task task = world.quick();
            task.submit();
            world.race(() -> world.engine.setWantedLimit(1));
            check(task.started && world.workers() == 1, "the leaver took the duty with it");
        });
    }

    @Test
    void removeAndDrainAgainstAPollWithOneTaskQueuedTwice() {
        explore(new Sizes(1, 0, 1), 1, world -> {
            Task twice = world.quick();
            twice.submit();
            twice.submit();
            world.race(() -> {
                for (Node node : world.engine.queue().unclaimed(1)) {
                    handBack(world.engine.withdraw(node));
                }
                handBack(world.engine.withdrawOldest());
            });
        });
    }

    @Test
    void taskSubmitsShutsDownAndInterruptsItself() {
        explore(new Sizes(1, 0, 2), 1, world -> {
            Task next = world.task(() -> check(!Thread.interrupted(), "an interrupt reached the next task"));
            Task first = world.task(() -> {
                next.submit();
                world.engine.shutdown();
                Thread.currentThread().interrupt();
            });
            first.submit();
            world.race(world.quick()::submit);
            check(next.started, "the task did not run");
        });
    }

    private static void stop(LincheckWorld world) {
        for (Runnable task : world.engine.stop()) {
            handBack(task);
        }
    }

    private static void handBack(Runnable task) {
        if (task != null) {
            ((Task) task).account();
        }
    }
}

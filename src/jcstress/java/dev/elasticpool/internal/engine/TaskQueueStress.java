package dev.elasticpool.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.elasticpool.internal.engine.TaskQueue.Node;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** The queue's two-party handshakes, on the real memory model. */
public final class TaskQueueStress {
    private TaskQueueStress() {}

    private static TaskQueue queueOf(Node... nodes) {
        TaskQueue queue = new TaskQueue();
        for (Node node : nodes) {
            queue.add(node);
        }
        return queue;
    }

    /** A polled node shows its task and its arrival time, which are written without a full fence. */
    @JCStressTest
    @Outcome(id = "0, 0, 1", expect = ACCEPTABLE, desc = "Polled before the add")
    @Outcome(id = "1, 42, 0", expect = ACCEPTABLE, desc = "Polled whole")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Publication {
        private final TaskQueue queue = new TaskQueue();

        @Actor
        public void adder() {
            Node node = new Node(() -> {});
            node.submittedAt = 42;
            queue.add(node);
        }

        @Actor
        public void poller(III_Result result) {
            Node node = queue.poll();
            result.r2 = node == null ? 0 : (int) node.submittedAt;
            result.r1 = node == null || node.claim() == null ? 0 : 1;
        }

        @Arbiter
        public void outcome(III_Result result) {
            result.r3 = queue.unclaimed(2).size();
        }
    }

    /** An add is not lost behind a node that polls unlink. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "Polled")
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "Still queued")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class AddAgainstPollOfTheTail {
        private final TaskQueue queue = queueOf(new Node(null));

        @Actor
        public void adder() {
            queue.add(new Node(() -> {}));
        }

        @Actor
        public void poller(II_Result result) {
            queue.poll();
            result.r1 = queue.poll() == null ? 0 : 1;
        }

        @Arbiter
        public void outcome(II_Result result) {
            result.r2 = queue.unclaimed(2).size();
        }
    }

    /** One party gets the task, and unlinking its node does not lose the next. */
    @JCStressTest
    @Outcome(id = "1, 0, 2", expect = ACCEPTABLE, desc = "The remover won")
    @Outcome(id = "0, 1, 2", expect = ACCEPTABLE, desc = "The worker won")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class RemoveAgainstPoll {
        private final Node first = new Node(() -> {});
        private final TaskQueue queue = queueOf(first, new Node(null), new Node(() -> {}), new Node(() -> {}));
        private Node polled;

        @Actor
        public void remover(III_Result result) {
            result.r1 = first.claim() == null ? 0 : 1;
            queue.unclaimed(Integer.MAX_VALUE);
        }

        @Actor
        public void worker(III_Result result) {
            polled = queue.poll();
            result.r2 = polled == first && first.claim() != null ? 1 : 0;
        }

        @Arbiter
        public void outcome(III_Result result) {
            result.r3 = queue.unclaimed(4).size() + (polled != first && polled.peek() != null ? 1 : 0);
        }
    }
}

package dev.elasticpool.internal.engine;

import dev.elasticpool.internal.engine.TaskQueue.Node;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Walks the tasks that wait, oldest first, and copies nothing. A step's cost does not grow with the queue.
 *
 * <p>Every task passes through the engine's list, so its first few may each have a worker on the way. Those are left
 * out. A worker that is in the act of taking a task still counts as on its way, which hides one more for that moment.
 */
final class WaitingTasks implements TaskWalk {
    private final Engine engine;

    /** Where the walk stands, or null before its first step. */
    private @Nullable Node position;

    private @Nullable Runnable upcoming;
    private @Nullable Node returned;

    WaitingTasks(Engine engine) {
        this.engine = engine;
    }

    @Override
    public boolean hasNext() {
        while (upcoming == null) {
            Node node = position == null ? null : engine.queue().unclaimedAfter(position);
            if (node == position) {
                node = oldest();
            }
            if (node == null) {
                return false;
            }
            position = node;
            upcoming = node.peek();
        }
        return true;
    }

    @Override
    public Runnable next() {
        Runnable task = hasNext() ? upcoming : null;
        if (task == null) {
            throw new NoSuchElementException();
        }
        upcoming = null;
        returned = position;
        return task;
    }

    @Override
    public boolean withdraw() {
        Node node = returned;
        if (node == null) {
            throw new IllegalStateException("next() has not been called since the last remove()");
        }
        returned = null;
        long counts = engine.counts();
        return Counts.waiting(counts) > 0
                && !engine.queue().unclaimed(workersOnTheirWay(counts)).contains(node)
                && engine.withdraw(node) != null;
    }

    private @Nullable Node oldest() {
        long counts = engine.counts();
        if (Counts.waiting(counts) == 0) {
            return null;
        }
        int spokenFor = workersOnTheirWay(counts);
        List<Node> first = engine.queue().unclaimed(spokenFor + 1);
        return first.size() > spokenFor ? first.get(spokenFor) : null;
    }

    private int workersOnTheirWay(long counts) {
        return Math.max(0, Counts.running(counts) - engine.roster().withTask());
    }
}

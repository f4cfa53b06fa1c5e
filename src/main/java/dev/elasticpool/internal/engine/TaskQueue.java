package dev.elasticpool.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free first-in, first-out list of submissions (Michael and Scott's queue). It has no bound and no size: both
 * live in the engine's counts.
 *
 * <p>It stands in for {@code ConcurrentLinkedQueue} so that a task and its arrival time cost one allocation, and so
 * that one submission can be taken back even if the same {@code Runnable} is queued twice.
 */
final class TaskQueue {
    private static final AtomicReferenceFieldUpdater<TaskQueue, Node> HEAD =
            AtomicReferenceFieldUpdater.newUpdater(TaskQueue.class, Node.class, "head");
    private static final AtomicReferenceFieldUpdater<TaskQueue, Node> TAIL =
            AtomicReferenceFieldUpdater.newUpdater(TaskQueue.class, Node.class, "tail");

    /** One submission. Whoever {@link #claim claims} it owns the task; being polled is not enough. */
    static final class Node {
        private static final AtomicReferenceFieldUpdater<Node, Runnable> TASK =
                AtomicReferenceFieldUpdater.newUpdater(Node.class, Runnable.class, "task");
        private static final AtomicReferenceFieldUpdater<Node, Node> NEXT =
                AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");

        private volatile @Nullable Runnable task;
        private volatile @Nullable Node next;

        /** Written before the node is linked, which publishes it. */
        long submittedAt;

        Node(@Nullable Runnable task) {
            TASK.lazySet(this, task);
        }

        /** Returns the task to exactly one caller, and null to all others. */
        @Nullable
        Runnable claim() {
            return TASK.getAndSet(this, null);
        }

        @Nullable
        Runnable peek() {
            return task;
        }
    }

    // Always holds: every unclaimed node that has not been polled is reachable from head, and the last node is never
    // unlinked. Must not be assumed: that tail is the last node, or is still in the list. A former head points to
    // itself, so that a dead node in the old generation keeps no young ones alive; a walk that meets one starts again.
    private volatile Node head = new Node(null);
    private volatile Node tail = head;

    void add(Node node) {
        Node last = tail;
        while (true) {
            Node next = last.next;
            if (next == null) {
                if (Node.NEXT.compareAndSet(last, null, node)) {
                    TAIL.lazySet(this, node);
                    return;
                }
            } else {
                last = next == last ? head : next;
            }
        }
    }

    /** Unlinks the oldest node, which someone may have claimed already. */
    @Nullable
    Node poll() {
        while (true) {
            Node first = head;
            Node next = first.next;
            if (next == null) {
                return null;
            }
            if (next != first && HEAD.compareAndSet(this, first, next)) {
                Node.NEXT.lazySet(first, first);
                return next;
            }
        }
    }

    /** False may be out of date, or stand for claimed nodes. True was so at some moment during the call. */
    boolean isEmpty() {
        return head.next == null;
    }

    /** Returns up to {@code most} unclaimed nodes, oldest first, and unlinks the claimed ones that it passes. */
    List<Node> unclaimed(int most) {
        List<Node> found = new ArrayList<>();
        Node previous = head;
        while (found.size() < most) {
            Node node = unclaimedAfter(previous);
            if (node == null) {
                break;
            }
            if (node == previous) {
                found.clear(); // All that this walk found has been polled.
                previous = head;
            } else {
                found.add(node);
                previous = node;
            }
        }
        return found;
    }

    /** Returns the next unclaimed node, null at the end, or {@code previous} itself if the head has overtaken it. */
    @Nullable
    Node unclaimedAfter(Node previous) {
        while (true) {
            Node node = previous.next;
            if (node == null) {
                return null;
            }
            Node next = node.next;
            if (node == previous || next == node) {
                return previous;
            }
            if (node.peek() != null) {
                return node;
            }
            if (next == null) {
                return null;
            }
            Node.NEXT.compareAndSet(previous, node, next);
        }
    }
}

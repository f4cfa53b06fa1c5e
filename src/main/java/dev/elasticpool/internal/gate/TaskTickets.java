package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.TaskWalk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tasks at a gate that have not begun. The queue's view shows the application's own, and a stop hands back all. */
final class TaskTickets {
    private final MethodShare plainTasks;

    /** Oldest first. Guarded by this object's lock. */
    private final Set<TaskTicket> notBegun = new LinkedHashSet<>();

    /** By the task that Triple submits each time a stream has messages. The stream ends when Triple lets go of that. */
    private final Map<Runnable, Stream> streams = Collections.synchronizedMap(new WeakHashMap<>());

    private volatile boolean hasHadStreams;

    /** The lane of a stream. It must not lead back to the stream's task. */
    private static final class Stream {
        final MethodShare method;
        final String caller;
        final Priority priority;

        Stream(Ticket opener) {
            method = opener.method;
            caller = opener.callerName;
            priority = opener.priority;
        }
    }

    TaskTickets(long now) {
        plainTasks = new MethodShare("(tasks)", new Cap(), now);
    }

    /** All the application's own tasks take their turns as one method. */
    TaskTicket forPlain(Runnable task, long arrivedAt) {
        return add(new TaskTicket(task, plainTasks, "", Priority.NORMAL, arrivedAt));
    }

    void streamOpens(Runnable original, Ticket opener) {
        streams.put(original, new Stream(opener));
        hasHadStreams = true;
    }

    /** Null unless the transport's task is that of an open stream. */
    @Nullable
    TaskTicket forStream(Runnable original, Runnable wrapped, Platform clock) {
        Stream stream = hasHadStreams ? streams.get(original) : null;
        if (stream == null) {
            return null;
        }
        TaskTicket ticket = new TaskTicket(wrapped, stream.method, stream.caller, stream.priority, clock.nanoTime());
        ticket.continuation = true;
        return add(ticket);
    }

    private synchronized TaskTicket add(TaskTicket ticket) {
        notBegun.add(ticket);
        return ticket;
    }

    /** True for exactly one of those who would run the task, refuse it or hand it back. */
    synchronized boolean take(TaskTicket ticket) {
        return notBegun.remove(ticket);
    }

    private synchronized List<TaskTicket> snapshot() {
        return new ArrayList<>(notBegun);
    }

    List<Runnable> takeAll() {
        return snapshot().stream().filter(this::take).map(ticket -> ticket.task).collect(Collectors.toList());
    }

    /** Walks the application's tasks that wait. {@code leave} takes one out of the scheduler, if it is still there. */
    TaskWalk waiting(Predicate<TaskTicket> leave) {
        Iterator<TaskTicket> tickets = snapshot().stream()
                .filter(ticket -> ticket.method == plainTasks && ticket.state() == Call.State.WAITING)
                .iterator();
        return new TaskWalk() {
            private @Nullable TaskTicket returned;

            @Override
            public boolean hasNext() {
                return tickets.hasNext();
            }

            @Override
            public Runnable next() {
                returned = tickets.next();
                return returned.task;
            }

            @Override
            public boolean withdraw() {
                TaskTicket ticket = returned;
                if (ticket == null) {
                    throw new IllegalStateException("next() has not been called since the last remove()");
                }
                returned = null;
                return leave.test(ticket) && take(ticket);
            }
        };
    }
}

package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import java.util.concurrent.atomic.AtomicBoolean;

/** A task that takes a slot though it is no call: one of the application's own, or a stream's next messages. */
final class TaskTicket extends Ticket {
    final Runnable task;
    final long number;

    private final AtomicBoolean claimed = new AtomicBoolean();

    TaskTicket(Runnable task, long number, MethodShare method, String caller, Priority priority, long arrivedAt) {
        super(method, caller, priority, arrivedAt);
        this.task = task;
        this.number = number;
        bytes = 0;
    }

    /** True for exactly one of those who would run the task, refuse it or hand it back. */
    boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    @Override
    protected boolean prepareToWait() {
        return true;
    }

    @Override
    public void run() {
        task.run();
    }

    /** It has nobody to tell: {@link Gate#stop} hands it back. */
    @Override
    protected void abandon() {}
}

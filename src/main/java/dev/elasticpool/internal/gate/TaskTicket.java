package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;

/** A task that takes a slot though it is no call: one of the application's own, or a stream's next messages. */
final class TaskTicket extends Ticket {
    final Runnable task;

    TaskTicket(Runnable task, MethodShare method, String caller, Priority priority, long arrivedAt) {
        super(method, caller, priority, arrivedAt);
        this.task = task;

        bytes = 0;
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

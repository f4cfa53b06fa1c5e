package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.MethodShare;
import dev.elasticpool.internal.calls.Priority;

/** A task that is no call, on a pool with fair shares. All such tasks take their turns as one method. */
final class GatedTask extends GatedCall {
    final Runnable task;

    private final Gate gate;

    GatedTask(Gate gate, MethodShare tasks, Runnable task, long now) {
        super(tasks, "", Priority.NORMAL, now);
        this.gate = gate;
        this.task = task;
    }

    /** Whoever refused or withdrew the task has handed it back. */
    @Override
    protected boolean decided() {
        return state() == State.RUNNING || state() == State.RETURNED;
    }

    @Override
    public void run() {
        CurrentTask current = CurrentTask.ofWorker(gate.pool);
        current.resumes(arrivedAt);
        current.slot = this;
        try {
            task.run();
        } finally {
            current.slot = null;
            gate.release(this, false);
        }
    }

    /** It got its turn as the pool was stopped, too late to be handed back. */
    @Override
    protected void abandon() {
        try {
            task.run();
        } catch (Throwable failure) {
            gate.pool.logFailure("ran a task that failed", failure);
        }
    }
}

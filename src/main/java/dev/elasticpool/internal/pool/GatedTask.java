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

    /** Whether it is to be run. Whoever refused or withdrew the task has handed it back. */
    boolean isDue() {
        return state() == State.RUNNING || state() == State.RETURNED;
    }

    @Override
    protected boolean decided() {
        return isDue();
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

    /** It has nobody to tell: {@link Gate#stop} hands it back. */
    @Override
    protected void abandon() {}
}

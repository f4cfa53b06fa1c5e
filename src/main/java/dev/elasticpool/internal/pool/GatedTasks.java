package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.Call;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Walks the plain tasks that waited at the gate when the walk began. Calls are the gate's alone, and are left out. */
final class GatedTasks implements TaskWalk {
    private final Gate gate;
    private final Iterator<Call> snapshot;
    private @Nullable GatedTask returned;

    GatedTasks(Gate gate) {
        this.gate = gate;
        snapshot =
                gate.waitingCalls().stream().filter(GatedTask.class::isInstance).iterator();
    }

    @Override
    public boolean hasNext() {
        return snapshot.hasNext();
    }

    @Override
    public Runnable next() {
        returned = (GatedTask) snapshot.next();
        return returned.task;
    }

    @Override
    public boolean withdraw() {
        GatedTask task = returned;
        if (task == null) {
            throw new IllegalStateException("next() has not been called since the last remove()");
        }
        returned = null;
        return gate.remove(task, Call.State.WITHDRAWN);
    }
}

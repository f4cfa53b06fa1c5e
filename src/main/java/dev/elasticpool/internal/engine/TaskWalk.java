package dev.elasticpool.internal.engine;

import java.util.Iterator;

/** Internal. A walk over waiting tasks, oldest first, that can take them out of the pool. */
public interface TaskWalk extends Iterator<Runnable> {
    /** Takes the task that {@link #next} returned out of the pool. Returns false if it no longer waits. */
    boolean withdraw();

    @Override
    default void remove() {
        withdraw();
    }
}

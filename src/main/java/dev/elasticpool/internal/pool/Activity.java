package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.calls.CallFigures;
import dev.elasticpool.internal.calls.MethodShare;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Internal. Reads what a pool's workers, queue and lanes hold. It takes no lock, so its parts can be a call apart. */
public final class Activity {
    /** One for each lane, and one for each handler that runs without a slot. */
    public final List<CallFigures.Row> rows;

    /** Of all tasks, calls or not. Zero if there is none. */
    public final long oldestRunningNanos;

    public final long oldestWaitingNanos;

    public Activity(Pool pool) {
        long now = pool.now();
        rows = new ArrayList<>(pool.gate().rows(now));
        long running = 0;
        for (Worker worker : pool.engine.roster().workers()) {
            CurrentTask task = worker.task;
            if (task == null) {
                continue;
            }
            long age = task.ageAt(now);
            MethodShare method = task.method;
            String caller = task.ungatedCaller;
            running = Math.max(running, age);
            if (age >= 0 && method != null && caller != null) {
                rows.add(new CallFigures.Row(method, caller, new CallFigures(1, age, 0, 0)));
            }
        }
        long waiting = 0;
        if (Counts.waiting(pool.engine.counts()) > 0) {
            for (TaskQueue.Node first : pool.engine.queue().unclaimed(1)) {
                waiting = Math.max(0, now - first.submittedAt);
            }
        }
        for (CallFigures.Row row : rows) {
            running = Math.max(running, row.figures.oldestRunningNanos);
            waiting = Math.max(waiting, row.figures.oldestWaitingNanos);
        }
        oldestRunningNanos = running;
        oldestWaitingNanos = waiting;
    }

    /** For each worker, a way to ask which service method it is in. The answer is empty if it is in none. */
    public static Map<Thread, Supplier<String>> methodsByWorker(Pool pool) {
        Map<Thread, Supplier<String>> methods = new HashMap<>();
        for (Worker worker : pool.engine.roster().workers()) {
            methods.put(worker.thread, () -> {
                CurrentTask task = worker.task;
                MethodShare method = task == null || !worker.hasTask() ? null : task.method;
                return method == null ? "" : method.name;
            });
        }
        return methods;
    }
}

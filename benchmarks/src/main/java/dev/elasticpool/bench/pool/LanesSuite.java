package dev.elasticpool.bench.pool;

import dev.elasticpool.bench.report.Comparison;
import dev.elasticpool.bench.report.Goal;
import dev.elasticpool.bench.report.Measure;
import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Suite;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Scheduler;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;

/** The scheduler's time for a call, all of which is under the gate's lock, by the number of lanes that wait. */
public final class LanesSuite implements Suite {
    private static final int THREADS = 2000;
    private static final int WAITING = 4000;
    private static final int CALLERS = 10;
    private static final long STEP_NANOS = 50_000;
    private static final int CALLS_A_TICK = 200;

    @Override
    public List<String> rows() {
        return List.of("fair", "fair-share-off");
    }

    @Override
    public List<String> pools() {
        return List.of();
    }

    @Override
    public void run(Plan plan, Results results) throws IOException {
        for (String row : rows().stream().filter(plan::hasRow).toList()) {
            Comparison time = new Comparison(Measure.less(
                    row, "Time under the lock", "µs a call", new Goal("2000 lanes", "20 lanes", 2, "target")));
            for (int round = -plan.pick(0, 3, 3); round < plan.rounds(1, 5, 15); round++) {
                for (int lanes : List.of(20, 2000)) {
                    double micros = microsForCall(row.equals("fair"), lanes, plan.pick(1000, 200_000, 200_000));
                    if (round >= 0) {
                        time.add(lanes + " lanes", micros);
                    }
                }
            }
            results.page(row, "2,000 threads in overload: " + row, time.render(results));
        }
    }

    /** Each step ends the oldest running call and sends its lane another, which has to wait. */
    private static double microsForCall(boolean fair, int lanes, int calls) {
        long now = 0;
        Scheduler scheduler = new Scheduler(now);
        scheduler.setFair(fair, now);
        scheduler.setBounds(THREADS, 4 * WAITING, Long.MAX_VALUE / 2);
        List<MethodShare> methods = IntStream.range(0, lanes / CALLERS)
                .mapToObj(index -> new MethodShare("method" + index, new Cap(), 0))
                .toList();
        Queue<Call> running = new ArrayDeque<>();
        for (int index = 0; index < THREADS + WAITING; index++) {
            String caller = "caller" + index / methods.size() % CALLERS;
            admit(scheduler, methods.get(index % methods.size()), caller, running, now);
        }
        long start = System.nanoTime();
        for (int index = 0; index < calls; index++) {
            now += STEP_NANOS;
            Call ended = running.remove();
            scheduler.release(ended, false, now);
            if (index % CALLS_A_TICK == 0) {
                scheduler.tick(now);
            }
            admit(scheduler, ended.method, ended.callerName, running, now);
        }
        return (System.nanoTime() - start) / 1e3 / calls;
    }

    private static void admit(Scheduler scheduler, MethodShare method, String caller, Queue<Call> running, long now) {
        Call call = new Call(method, caller, Priority.NORMAL, now);
        call.timeoutNanos = 60_000_000_000L;
        call.patienceNanos = call.timeoutNanos;
        call.sheddable = true;
        if (scheduler.admit(call, now) == Call.State.RUNNING) {
            running.add(call);
        }
        for (Call started = scheduler.takeDecided(); started != null; started = started.nextDecided) {
            running.add(started);
        }
    }
}

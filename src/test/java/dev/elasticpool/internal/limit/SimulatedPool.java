package dev.elasticpool.internal.limit;

import dev.elasticpool.fixture.Reply;
import dev.elasticpool.internal.admission.LateRule;
import dev.elasticpool.internal.admission.LeastRun;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.ArrayDeque;
import java.util.IntSummaryStatistics;
import java.util.Queue;

/** A pool without {@code fair-share} in virtual time, sized by the real {@link AutoRule} and shedding by the real {@link LateRule}. */
final class SimulatedPool implements Endpoint {
    static final int THREADS = 200;
    static final int QUEUES = 1000;

    final SizingRule rule = new AutoRule();

    /** The limit that the rule asked for at each sample, with no bounds applied. */
    final IntSummaryStatistics wantedLimits = new IntSummaryStatistics();

    private final Timeline time;
    private final LateRule late = new LateRule();
    private final Queue<Task> queue = new ArrayDeque<>();
    private int floor;
    private int ceiling;
    private int running;
    private int mostWaiting;
    private boolean dispatching;
    private Sample sample = new Sample();
    private long sampledAt;
    private long leastRun;

    /** Equal bounds make a pool of fixed size. */
    SimulatedPool(Timeline time, int floor, int ceiling) {
        this.time = time;
        setBounds(floor, ceiling);
        time.after(rule.intervalNanos(), this::takeSample);
    }

    void setBounds(int newFloor, int newCeiling) {
        floor = newFloor;
        ceiling = newCeiling;
        dispatch();
    }

    int limit() {
        return Math.min(ceiling, Math.max(floor, rule.limit()));
    }

    int load() {
        return running + queue.size();
    }

    int mostWaiting() {
        return mostWaiting;
    }

    @Override
    public void submit(Step work, long timeout, Reply reply) {
        if (load() >= ceiling + QUEUES) {
            sample.refused++;
            reply.accept(false);
            return;
        }
        queue.add(new Task(work, time.now(), timeout, reply));
        dispatch();
        mostWaiting = Math.max(mostWaiting, queue.size());
    }

    private void dispatch() {
        if (dispatching) {
            return;
        }
        dispatching = true;
        while (running < limit() && !queue.isEmpty()) {
            run(queue.remove());
        }
        dispatching = false;
    }

    private void run(Task task) {
        long start = time.now();
        long waited = start - task.submittedAt;
        late.started(start, waited, queue.size());
        if (late.isLate(start, waited, task.timeout, leastRun, queue.size(), limit())) {
            sample.shed++;
            task.reply.accept(false);
            return;
        }
        running++;
        task.work.start(() -> {
            running--;
            recordRun(time.now() - start);
            task.reply.accept(true);
            dispatch();
        });
    }

    private void recordRun(long nanos) {
        sample.served++;
        sample.runNanos += nanos;
        late.served(nanos);
        leastRun = LeastRun.next(leastRun, nanos);
    }

    private void takeSample() {
        sample.nanos = time.now() - sampledAt;
        sample.floor = floor;
        sample.ceiling = ceiling;
        sample.running = running;
        sample.waiting = queue.size();
        rule.accept(sample);
        wantedLimits.accept(rule.limit());
        sample = new Sample();
        sampledAt = time.now();
        dispatch();
        time.after(rule.intervalNanos(), this::takeSample);
    }

    private record Task(Step work, long submittedAt, long timeout, Reply reply) {}
}

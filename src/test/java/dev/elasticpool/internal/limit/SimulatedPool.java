package dev.elasticpool.internal.limit;

import dev.elasticpool.fixture.Reply;
import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.IntSummaryStatistics;

/** A pool without {@code fair-share} in virtual time, with one limit that the real {@link AutoRule} moves. */
final class SimulatedPool implements Endpoint {
    static final int THREADS = SimulatedGate.THREADS;

    final SizingRule rule = new AutoRule();

    /** The limit that the rule asked for at each sample, with no bounds applied. */
    final IntSummaryStatistics wantedLimits = new IntSummaryStatistics();

    private final Timeline time;
    private final SimulatedGate gate;
    private int floor;
    private int ceiling;
    private Sample sample = new Sample();
    private long sampledAt;

    /** Equal bounds make a pool of fixed size. */
    SimulatedPool(Timeline time, int floor, int ceiling) {
        this.time = time;
        gate = new SimulatedGate(time, ceiling, SimulatedGate.QUEUES, false);
        gate.scheduler.setFair(false, time.now());
        setBounds(floor, ceiling);
        time.after(rule.intervalNanos, this::takeSample);
    }

    void setBounds(int newFloor, int newCeiling) {
        floor = newFloor;
        ceiling = newCeiling;
        gate.scheduler.setBounds(limit(), SimulatedGate.QUEUES + ceiling - limit(), Long.MAX_VALUE / 2);
        gate.scheduler.tick(time.now());
        gate.act();
    }

    int limit() {
        return Math.min(ceiling, Math.max(floor, rule.limit()));
    }

    int mostWaiting() {
        return gate.mostWaiting();
    }

    /** Work with no timeout is a plain task, which only a full queue refuses. */
    @Override
    public void submit(Step work, long timeout, Reply reply) {
        Step timed = done -> {
            long start = time.now();
            work.start(() -> {
                sample.served++;
                sample.runNanos += time.now() - start;
                done.run();
            });
        };
        gate.method("call", "shop", Operation.Kind.VALUE, 0).submit(timed, timeout, served -> {
            sample.shed += served ? 0 : 1;
            reply.accept(served);
        });
    }

    private void takeSample() {
        sample.nanos = time.now() - sampledAt;
        sample.floor = floor;
        sample.ceiling = ceiling;
        sample.running = gate.scheduler.running();
        sample.waiting = gate.scheduler.waiting();
        rule.accept(sample);
        wantedLimits.accept(rule.limit());
        sample = new Sample();
        sampledAt = time.now();
        setBounds(floor, ceiling);
        time.after(rule.intervalNanos, this::takeSample);
    }
}

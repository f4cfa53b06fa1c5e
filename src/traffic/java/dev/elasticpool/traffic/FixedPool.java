package dev.elasticpool.traffic;

import java.util.function.Consumer;

/** Dubbo's default pool in virtual time: no queue, and perhaps {@code executes} on method 0. */
final class FixedPool implements Simulation.Pool {
    private final Traffic traffic;
    private final Timeline time;
    private final int cap;
    private int running;
    private int capped;

    FixedPool(Traffic traffic, Timeline time, int cap) {
        this.traffic = traffic;
        this.time = time;
        this.cap = cap == 0 ? Integer.MAX_VALUE : cap;
    }

    @Override
    public void submit(int method, Step step, Consumer<Boolean> reply) {
        if (running == Generator.THREADS || (method == 0 && capped == cap)) {
            reply.accept(false);
            return;
        }
        int threads =
                method != Simulation.NESTED && traffic.methods().get(method).kind() == Operation.Kind.FUTURE ? 0 : 1;
        running += threads;
        capped += method == 0 ? 1 : 0;
        time.on(
                null,
                () -> step.start(() -> {
                    running -= threads;
                    capped -= method == 0 ? 1 : 0;
                    reply.accept(true);
                }));
    }
}

package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.stats.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Three threads use a real gated pool at random. The seed fixes what each does, but not the schedule. */
class GatePropertyTest {
    private static final int STEPS = 100;

    private final Queue<Probe> calls = new ConcurrentLinkedQueue<>();
    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Probe> futures = new ConcurrentLinkedQueue<>();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger mostRunning = new AtomicInteger();
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger runsAfterTheEnd = new AtomicInteger();
    private final List<MethodShare> methods = IntStream.range(0, 3)
            .mapToObj(i -> new MethodShare("m" + i, new Cap(), 0))
            .toList();

    private ElasticExecutor executor;
    private Pool pool;
    private int threads;
    private int queues;
    private boolean switches;

    private final class Task implements Runnable {
        final AtomicInteger outcomes = new AtomicInteger();
        final int micros;

        Task(int micros) {
            this.micros = micros;
        }

        @Override
        public void run() {
            outcomes.incrementAndGet();
            work(micros);
        }
    }

    static LongStream seeds() {
        long first = Long.getLong("property.seed", 1);
        return LongStream.range(first, first + Long.getLong("property.rounds", 48));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachCallHasOneOutcome(long seed) throws Exception {
        Random random = new Random(seed * 7919);
        threads = 1 + random.nextInt(6);
        queues = List.of(0, 3, 40, -1).get(random.nextInt(4));
        switches = seed % 2 == 0;
        try (Rig rig = new Rig()) {
            executor = rig.real(PoolKind.values()[(int) (seed % 3)], threads, queues);
            pool = Pool.behind(executor);
            pool.openGate(Probe.TRANSPORT).setFair(seed % 4 != 1);
            List<Future<?>> players = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                Random own = new Random(random.nextLong());
                boolean leads = i == 0;
                players.add(rig.inBackground(() -> play(own, leads)));
            }
            for (Future<?> player : players) {
                Rig.resultOf(player);
            }
            executor.shutdown();
            Rig.eventually(() -> {
                completeFutures();
                assertThat(executor.isTerminated()).isTrue();
            });
            assertThat(rig.failures).isEmpty();
        }
        checkTheBooks();
    }

    private void checkTheBooks() {
        assertThat(calls).allMatch(call -> call.outcomes.get() == 1, "has one outcome");
        assertThat(tasks).allMatch(task -> task.outcomes.get() == 1, "has one outcome");
        assertThat(calls).noneMatch(call -> call.outcome == Probe.End.SHED && !call.sheddable);
        assertThat(runsAfterTheEnd).hasValue(0);

        assertThat(mostRunning.get()).isLessThanOrEqualTo(threads);
        assertThat(pool.tally().total(Outcome.SERVED)).isEqualTo(runs.get());
        assertThat(pool.tally().total(Outcome.SHED))
                .isEqualTo(calls.stream()
                        .filter(call -> call.outcome == Probe.End.SHED)
                        .count());
        assertThat(executor.getActiveCount()
                        + executor.getPoolSize()
                        + executor.getQueue().size())
                .isZero();
        completeFutures();
        assertThat(calls).noneMatch(call -> call.state() == Probe.State.RUNNING || call.state() == Probe.State.WAITING);
    }

    private Void play(Random random, boolean leads) {
        int stopAt = leads ? STEPS / 2 + random.nextInt(STEPS) : -1;
        for (int step = 0; step < STEPS; step++) {
            int choice = random.nextInt(100);
            if (step == stopAt) {
                stop(random.nextBoolean());
            } else if (choice < 50) {
                call(random);
            } else if (choice < 70) {
                task(random);
            } else if (choice < 75) {
                handBack(executor.getQueue().poll());
            } else if (choice < 80) {
                completeFutures();
            } else if (choice < 84) {
                int size = 1 + random.nextInt(threads);
                pool.change(draft -> draft.threads = size);
            } else if (choice < 87) {
                methods.get(0).cap.most = 1 + random.nextInt(3);
            } else if (choice < 94 && leads && switches) {
                pool.gate().setFair(!pool.gate().isFair());
            } else {
                LockSupport.parkNanos(random.nextInt(1_000_000));
            }
            if (queues >= 0) {
                assertThat(executor.getQueue().size()).isLessThanOrEqualTo(queues);
                assertThat(executor.getActiveCount()).isLessThanOrEqualTo(threads);
            }
        }
        return null;
    }

    private void call(Random random) {
        int micros = random.nextInt(300);
        Probe call =
                new Probe(
                        pool,
                        methods.get(random.nextInt(3)),
                        "app" + random.nextInt(3),
                        Priority.values()[random.nextInt(3)],
                        () -> work(micros)) {
                    @Override
                    void pending() {
                        futures.add(this);
                    }
                };
        call.keepsThread = random.nextInt(10) == 0;
        call.async = random.nextInt(5) == 0;
        if (random.nextInt(4) > 0) {
            call.timeout(MILLISECONDS.toNanos(1 + random.nextInt(20))).cancelled = random.nextInt(5) == 0;
        }
        calls.add(call.send());
    }

    private void task(Random random) {
        Task task = new Task(random.nextInt(300));
        tasks.add(task);
        if (!Rig.accepts(executor, task)) {
            task.outcomes.incrementAndGet();
        }
    }

    private void stop(boolean now) {
        if (now) {
            executor.shutdownNow().forEach(this::handBack);
        } else {
            executor.shutdown();
        }
    }

    private void handBack(Runnable task) {
        if (task instanceof Probe.Request arrival) {
            arrival.handedBack();
        } else if (task != null) {
            ((Task) task).outcomes.incrementAndGet();
        }
    }

    private void completeFutures() {
        for (Probe call = futures.poll(); call != null; call = futures.poll()) {
            pool.gate().complete(call);
        }
    }

    private void work(int micros) {
        mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
        runs.incrementAndGet();
        LockSupport.parkNanos(micros * 1000L);
        runsAfterTheEnd.addAndGet(executor.isTerminated() ? 1 : 0);
        running.decrementAndGet();
    }
}

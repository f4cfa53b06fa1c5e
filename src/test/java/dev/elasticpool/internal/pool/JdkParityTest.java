package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Rig.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The pool can stand wherever a {@code ThreadPoolExecutor} does. */
class JdkParityTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    @Test
    void everyPublicMethodThatUsesTheSuperclassesStateIsOverridden() {
        // Those that ThreadPoolExecutor inherits, such as submit, work through execute and the like.
        List<Method> stateful = Arrays.stream(ThreadPoolExecutor.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .toList();
        assertThat(stateful)
                .hasSizeGreaterThan(25)
                .allSatisfy(method -> assertThat(ElasticExecutor.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .isEqualTo(ElasticExecutor.class));
    }

    /** With all threads prestarted the growth rules play no part, so the two pools must agree on everything. */
    @ParameterizedTest
    @EnumSource(PoolKind.class)
    void randomCallsHaveTheSameResultsAsOnTheJdksPool(PoolKind kind) throws Exception {
        for (long seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            int threads = 1 + random.nextInt(3);
            int queues = 1 + random.nextInt(4);
            Subject jdk = new Subject(new ThreadPoolExecutor(
                    threads, threads, 1, SECONDS, new LinkedBlockingQueue<>(queues), rig::newWorker));
            Subject ours = new Subject(rig.builder(kind)
                    .threads(threads)
                    .coreThreads(threads)
                    .queues(queues)
                    .build());
            for (int step = 0; step < 50; step++) {
                int call = step < 40 ? random.nextInt(12) : random.nextInt(15);
                int pick = random.nextInt(1000);
                String where = "seed " + seed + ", step " + step + ", call " + call;
                assertThat(ours.call(call, pick)).as(where).isEqualTo(jdk.call(call, pick));
                assertThat(ours.stateAtRest()).as(where).isEqualTo(jdk.stateAtRest());
            }
            stage.openAll();
        }
    }

    /** One pool and its tasks, each of which blocks until told to finish. Tasks are compared by their number. */
    private final class Subject {
        private final ThreadPoolExecutor pool;
        private final List<FutureTask<?>> tasks = new ArrayList<>();
        private final List<Gate> gates = new ArrayList<>();
        private final List<Integer> running = new CopyOnWriteArrayList<>();

        /** Accepted and not withdrawn. The JDK's own count misses a task on its way from the queue to a worker. */
        private int owed;

        Subject(ThreadPoolExecutor pool) {
            this.pool = rig.own(pool);
            pool.prestartAllCoreThreads();
            stateAtRest();
        }

        Object call(int call, int pick) {
            BlockingQueue<Runnable> queue = pool.getQueue();
            FutureTask<?> recent = tasks.isEmpty() ? null : tasks.get(Math.max(0, tasks.size() - 1 - pick % 4));
            return switch (call) {
                case 0, 1, 2, 3, 4, 5 -> owe(Rig.accepts(pool, newTask()) ? 1 : 0);
                case 6, 7, 12 -> finishOne(pick);
                case 8 -> owe(pool.remove(recent) ? -1 : 0);
                case 9 -> recent != null && recent.cancel(false);
                case 10 -> {
                    int before = queue.size();
                    pool.purge();
                    yield owe(queue.size() - before);
                }
                case 11 -> {
                    List<Runnable> drained = new ArrayList<>();
                    queue.drainTo(drained, pick % 3);
                    yield withdrawn(drained);
                }
                case 13 -> {
                    pool.shutdown();
                    yield "shut down";
                }
                default -> withdrawn(pool.shutdownNow());
            };
        }

        private int owe(int change) {
            owed += change;
            return change;
        }

        private List<Integer> withdrawn(List<Runnable> some) {
            owed -= some.size();
            return numbers(some);
        }

        private Runnable newTask() {
            Integer number = tasks.size();
            Gate gate = stage.gate();
            gates.add(gate);
            tasks.add(new FutureTask<>(() -> {
                running.add(number);
                gate.run();
                return null;
            }));
            return tasks.get(number);
        }

        private Object finishOne(int pick) {
            if (running.isEmpty()) {
                return "none";
            }
            Integer number = running.remove(pick % running.size());
            gates.get(number).open();
            return number;
        }

        private List<Integer> numbers(List<Runnable> some) {
            return some.stream().map(tasks::indexOf).toList();
        }

        /** Waits until each worker is inside a task, or has nothing to take, or has left. */
        List<Object> stateAtRest() {
            eventually(() -> {
                int busy = running.size();
                int queued = pool.getQueue().size();
                assertThat(busy == pool.getMaximumPoolSize() || queued == 0).isTrue();
                assertThat(pool.getActiveCount()).isEqualTo(busy);
                assertThat(pool.getCompletedTaskCount()).isEqualTo(owed - busy - queued);
                if (pool.isShutdown()) {
                    assertThat(pool.getPoolSize()).isEqualTo(busy);
                    assertThat(pool.isTerminated()).isEqualTo(busy == 0);
                }
            });
            return List.of(
                    List.copyOf(running),
                    numbers(List.copyOf(pool.getQueue())),
                    pool.getQueue().remainingCapacity(),
                    pool.getPoolSize(),
                    pool.getLargestPoolSize(),
                    pool.getTaskCount(),
                    pool.getCompletedTaskCount(),
                    pool.isShutdown(),
                    pool.isTerminating());
        }
    }
}

package dev.elasticpool.compat.apps.agents;

import dev.elasticpool.compat.apps.Outcomes;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Each way to give a task to an executor of one thread, and to get it back. */
final class Tasks {
    private static final int PLACES = 2;

    private final String label;
    private final String kind;
    private final Carried value;

    Tasks(String label, String kind, Carried value) {
        this.label = label;
        this.kind = kind;
        this.value = value;
    }

    void run() {
        ThreadPoolExecutor pool = newPool();
        Callable<String> look = value::current;
        print("first task", () -> value.within("a", () -> execute(pool)).get());
        print("later task", () -> execute(pool).get());
        print("execute", () -> value.within("b", () -> execute(pool)).get());
        print("submit", () -> value.within("c", () -> pool.submit(look)).get());
        print(
                "invokeAll",
                () -> value.within("d", () -> pool.invokeAll(Collections.singleton(look)))
                        .get(0)
                        .get());
        print("invokeAny", () -> value.within("e", () -> pool.invokeAny(Collections.singleton(look))));
        print(
                "CompletableFuture",
                () -> value.within("f", () -> CompletableFuture.supplyAsync(value::current, pool))
                        .get());
        if (value instanceof Tenant) {
            print("task after one that left a value", () -> {
                pool.execute(() -> Tenant.leave("left"));
                return execute(pool).get();
            });
        }
        print("last task", () -> execute(pool).get());
        pool.shutdown();

        whenBusy("tasks that waited", this::waited);
        whenBusy("remove", this::remove);
        whenBusy("purge", this::purge);
        whenBusy("shutdownNow", this::shutdownNow);
        whenBusy("rejection handler", this::rejectionHandler);
        whenBusy("CallerRunsPolicy", this::callerRuns);
        whenBusy("DiscardOldestPolicy", this::discardOldest);
    }

    private Object waited(ThreadPoolExecutor pool, Runnable release) throws Exception {
        Look first = value.within("g", () -> execute(pool));
        Look second = execute(pool);
        release.run();
        return first.get() + ", " + second.get();
    }

    private Object remove(ThreadPoolExecutor pool, Runnable release) throws Exception {
        Look task = value.within("h", () -> execute(pool));
        return "contains=" + pool.getQueue().contains(task) + " removed=" + pool.remove(task) + " left="
                + pool.getQueue().size();
    }

    private Object purge(ThreadPoolExecutor pool, Runnable release) throws Exception {
        value.within("i", () -> pool.submit(new Look())).cancel(false);
        pool.purge();
        return "left=" + pool.getQueue().size();
    }

    private Object shutdownNow(ThreadPoolExecutor pool, Runnable release) throws Exception {
        Look task = value.within("j", () -> execute(pool));
        List<Runnable> returned = pool.shutdownNow();
        returned.forEach(Runnable::run);
        return returned.size() + " " + returned.get(0).getClass().getSimpleName() + " saw " + task.get();
    }

    private Object rejectionHandler(ThreadPoolExecutor pool, Runnable release) throws Exception {
        List<String> refused = new ArrayList<>();
        pool.setRejectedExecutionHandler((task, by) -> refused.add(
                task.getClass().getSimpleName() + " ownPool=" + (by == pool) + " shutdown=" + by.isShutdown()));
        overfill(pool);
        pool.shutdown();
        value.within("k", () -> execute(pool));
        return refused;
    }

    private Object callerRuns(ThreadPoolExecutor pool, Runnable release) throws Exception {
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        return overfill(pool).get(PLACES).get() + ", then " + value.current();
    }

    private Object discardOldest(ThreadPoolExecutor pool, Runnable release) throws Exception {
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());
        List<Look> tasks = overfill(pool);
        release.run();
        return tasks.get(1).get() + ", " + tasks.get(PLACES).get() + ", oldest ran="
                + tasks.get(0).seen.isDone();
    }

    private List<Look> overfill(ThreadPoolExecutor pool) throws Exception {
        List<Look> tasks = new ArrayList<>();
        for (int task = 0; task <= PLACES; task++) {
            tasks.add(value.within("n" + task, () -> execute(pool)));
        }
        return tasks;
    }

    /** Runs a step on a new pool whose thread is taken, by a task that has a value of its own. */
    private void whenBusy(String name, Step step) {
        ThreadPoolExecutor pool = newPool();
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        print(name, () -> {
            value.within(
                    "busy",
                    () -> pool.submit(() -> {
                        started.complete(null);
                        return released.get();
                    }));
            started.get();
            return step.run(pool, () -> released.complete(null));
        });
        pool.shutdownNow();
    }

    private ThreadPoolExecutor newPool() {
        if (kind.equals("jdk")) {
            return new ThreadPoolExecutor(1, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(PLACES));
        }
        ElasticExecutorBuilder builder = kind.equals("eager")
                ? ElasticExecutor.eager()
                : kind.equals("aggressive") ? ElasticExecutor.aggressive() : ElasticExecutor.adaptiveCore();
        return builder.threads(1)
                .queues(PLACES)
                .virtualThreads(UnderAgents.VIRTUAL)
                .build();
    }

    private Look execute(ThreadPoolExecutor pool) {
        Look task = new Look();
        pool.execute(task);
        return task;
    }

    private void print(String name, Callable<?> step) {
        Outcomes.print(label + name, step);
    }

    private interface Step {
        Object run(ThreadPoolExecutor pool, Runnable release) throws Exception;
    }

    /** A task that notes the value that it ran with. */
    private final class Look implements Runnable {
        private final CompletableFuture<String> seen = new CompletableFuture<>();

        @Override
        public void run() {
            seen.complete(value.current());
        }

        String get() throws Exception {
            return seen.get(30, TimeUnit.SECONDS);
        }
    }
}

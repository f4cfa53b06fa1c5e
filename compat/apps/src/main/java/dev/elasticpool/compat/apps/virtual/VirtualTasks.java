package dev.elasticpool.compat.apps.virtual;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Outcomes;
import dev.elasticpool.compat.apps.Threads;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.executor.ElasticExecutorBuilder;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Prints how each of the builder's pools behaves on virtual threads. */
public final class VirtualTasks {
    private static final int THREADS = 300;
    private static final int PLACES = 20;

    private VirtualTasks() {}

    public static void main(String[] args) {
        Lifetime.haltOnFailure();
        run("eager", ElasticExecutor::eager);
        run("aggressive", ElasticExecutor::aggressive);
        run("adaptive-core", ElasticExecutor::adaptiveCore);
        Outcomes.print("with a factory", () -> {
            try {
                return ElasticExecutor.eager()
                        .virtualThreads(true)
                        .threadFactory(Thread::new)
                        .build();
            } catch (IllegalArgumentException e) {
                return e.getMessage();
            }
        });
        Runtime.getRuntime().halt(0);
    }

    private static void run(String kind, Supplier<ElasticExecutorBuilder> builder) {
        Supplier<ElasticExecutorBuilder> virtual =
                () -> builder.get().name("jobs").virtualThreads(true);
        Outcomes.print(kind + " thread", () -> expire(virtual.get()));
        Outcomes.print(kind + " full", () -> fill(virtual.get()));
        Outcomes.print(kind + " beside computing", () -> sleepBesideComputing(virtual.get()));
    }

    private static String expire(ElasticExecutorBuilder builder) throws Exception {
        ElasticExecutor pool =
                builder.threads(THREADS).alive(Duration.ofMillis(20)).build();
        String thread = pool.submit(
                        () -> Threads.kind() + " " + Thread.currentThread().getName())
                .get();
        Patience.until(() -> pool.getPoolSize() == 0);
        pool.shutdown();
        return thread + ", then expired";
    }

    private static String fill(ElasticExecutorBuilder builder) throws Exception {
        ElasticExecutor pool =
                builder.threads(THREADS).coreThreads(THREADS).queues(PLACES).build();
        CountDownLatch started = new CountDownLatch(THREADS);
        int accepted = 0;
        try {
            for (; accepted <= THREADS + PLACES; accepted++) {
                pool.submit(() -> {
                    started.countDown();
                    return new CountDownLatch(1).await(1, MINUTES);
                });
            }
        } catch (RejectedExecutionException full) {
            started.await();
        }
        return accepted + " accepted, " + pool.getActiveCount() + " ran, "
                + pool.shutdownNow().size() + " returned, ended=" + pool.awaitTermination(30, SECONDS);
    }

    /** The computing tasks never let the queue run dry, and stop only when the sleeper is done. */
    private static String sleepBesideComputing(ElasticExecutorBuilder builder) throws Exception {
        ElasticExecutor pool = builder.threads(8).coreThreads(8).queues(1000).build();
        Future<String> sleeper = pool.submit(() -> {
            for (int nap = 0; nap < 20; nap++) {
                Thread.sleep(1);
            }
            return "the sleeper finished";
        });
        for (int chain = 0; chain < 16; chain++) {
            pool.execute(() -> compute(pool, sleeper));
        }
        try {
            return sleeper.get(30, SECONDS);
        } finally {
            sleeper.cancel(true);
        }
    }

    private static void compute(ElasticExecutor pool, Future<?> until) {
        long end = System.nanoTime() + MILLISECONDS.toNanos(2);
        while (System.nanoTime() - end < 0) {
            // Only the time on the carrier matters.
        }
        if (!until.isDone()) {
            pool.execute(() -> compute(pool, until));
        }
    }
}

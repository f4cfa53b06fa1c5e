package dev.elasticpool.bench.rpc;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Hands every method to {@link Jobs}. */
public final class Handler implements Work {
    private final Executor elsewhere = Executors.newCachedThreadPool();
    private final Jobs jobs;

    Handler(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public CompletableFuture<Integer> call(int flow) {
        return CompletableFuture.completedFuture(jobs.run(flow));
    }

    @Override
    public CompletableFuture<Integer> later(int flow) {
        return CompletableFuture.supplyAsync(() -> jobs.run(flow), elsewhere);
    }

    @Override
    public void tell(int flow) {
        jobs.run(flow);
    }

    @Override
    public Integer inner(int flow) {
        return jobs.runNested(flow);
    }

    @Override
    public Integer first(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer second(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer third(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer fourth(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer fifth(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer sixth(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer seventh(int flow) {
        return jobs.run(flow);
    }

    @Override
    public Integer eighth(int flow) {
        return jobs.run(flow);
    }
}

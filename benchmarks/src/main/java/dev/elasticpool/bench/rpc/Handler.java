package dev.elasticpool.bench.rpc;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** Gives every method but {@link #inner} the same work. */
public final class Handler implements Work {
    private final Executor elsewhere = Executors.newCachedThreadPool();
    private final IntConsumer work;
    private final IntConsumer innerWork;

    Handler(IntConsumer work, IntConsumer innerWork) {
        this.work = work;
        this.innerWork = innerWork;
    }

    private int run(int argument) {
        work.accept(argument);
        return argument;
    }

    @Override
    public CompletableFuture<Integer> call(int flow) {
        return CompletableFuture.completedFuture(run(flow));
    }

    @Override
    public CompletableFuture<Integer> later(int flow) {
        return CompletableFuture.supplyAsync(() -> run(flow), elsewhere);
    }

    @Override
    public void tell(int flow) {
        run(flow);
    }

    @Override
    public Integer inner(int flow) {
        innerWork.accept(flow);
        return flow;
    }

    @Override
    public Integer first(int flow) {
        return run(flow);
    }

    @Override
    public Integer second(int flow) {
        return run(flow);
    }

    @Override
    public Integer third(int flow) {
        return run(flow);
    }

    @Override
    public Integer fourth(int flow) {
        return run(flow);
    }

    @Override
    public Integer fifth(int flow) {
        return run(flow);
    }

    @Override
    public Integer sixth(int flow) {
        return run(flow);
    }

    @Override
    public Integer seventh(int flow) {
        return run(flow);
    }

    @Override
    public Integer eighth(int flow) {
        return run(flow);
    }
}

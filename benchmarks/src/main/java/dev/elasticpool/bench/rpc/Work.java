package dev.elasticpool.bench.rpc;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The service under load. Each method does the job of the flow whose index it is given. */
public interface Work {
    /** Ordinary methods that differ only in name, so that a provider can tell them apart. */
    List<String> PLAIN_METHODS = List.of("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth");

    /** The future only frees the caller: the handler does all its work on the pool's thread. */
    CompletableFuture<Integer> call(int flow);

    /** Returns at once, and does the work on another thread. */
    CompletableFuture<Integer> later(int flow);

    void tell(int flow);

    /** What a handler calls on its own port. */
    Integer inner(int flow);

    Integer first(int flow);

    Integer second(int flow);

    Integer third(int flow);

    Integer fourth(int flow);

    Integer fifth(int flow);

    Integer sixth(int flow);

    Integer seventh(int flow);

    Integer eighth(int flow);
}

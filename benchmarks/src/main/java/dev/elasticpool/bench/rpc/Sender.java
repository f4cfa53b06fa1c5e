package dev.elasticpool.bench.rpc;

import java.util.concurrent.CompletableFuture;

/** Makes the calls of one flow. */
interface Sender {
    CompletableFuture<?> call();

    boolean isConnected();

    int timeoutMillis();
}

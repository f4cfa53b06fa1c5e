package dev.elasticpool.executor;

import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolKind;

/** Opens the builder's package-private parts to the engine's tests. */
public final class Builders {
    private Builders() {}

    public static ElasticExecutorBuilder of(PoolKind kind) {
        return new ElasticExecutorBuilder(kind);
    }

    public static ElasticExecutor build(ElasticExecutorBuilder builder, Platform platform) {
        return builder.build(platform);
    }
}

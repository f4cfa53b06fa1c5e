package dev.elasticpool.internal.engine;

import org.jspecify.annotations.Nullable;

/** Internal. The three growth rules, with their names and default sizes. */
public enum PoolKind {
    EAGER("eager", PoolSpec.UNLIMITED, 0),
    AGGRESSIVE("aggressive", 200, 0),
    ADAPTIVE_CORE("adaptive-core", 200, 1000);

    private final String label;
    final int defaultThreads;
    final int defaultQueues;

    PoolKind(String label, int defaultThreads, int defaultQueues) {
        this.label = label;
        this.defaultThreads = defaultThreads;
        this.defaultQueues = defaultQueues;
    }

    /** Returns the kind that a {@code threadpool} value selects, or null for a pool that is not ours. */
    public static @Nullable PoolKind named(@Nullable String name) {
        for (PoolKind kind : values()) {
            if (kind.label.equals(name)) {
                return kind;
            }
        }
        return null;
    }

    /** The value of {@code threadpool} that selects this kind. */
    public String label() {
        return label;
    }
}

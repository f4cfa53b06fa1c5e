package dev.elasticpool.demo.consumer;

import java.util.List;

/** The loads on offer. Each is open-loop: a call goes out on schedule, whatever became of the earlier ones. */
enum Load {
    BURSTS(50, 1000, new Phase("light", 1, 20, 1), new Phase("bursts", 4, 2, 100), new Phase("light", 4, 20, 1)),

    /** Twice, then half, of what 16 threads can serve. */
    OVERLOAD(80, 500, new Phase("light", 1, 100, 1), new Phase("overload", 6, 400, 1), new Phase("light", 3, 100, 1)),

    /** The two halves of the mixed load. The slow calls would need 200 threads, and the quick ones half of one. */
    QUICK(5, 500, new Phase("light", 1, 100, 1), new Phase("mixed", 7, 100, 1), new Phase("light", 3, 100, 1)),
    SLOW(2000, 3000, new Phase("light", 1, 0, 1), new Phase("mixed", 7, 100, 1), new Phase("light", 3, 0, 1));

    /** For {@code seconds}, sends {@code batchesPerSecond} evenly spaced batches of {@code batchSize} calls at once. */
    record Phase(String name, int seconds, int batchesPerSecond, int batchSize) {}

    final int workMillis;
    final int timeoutMillis;
    final List<Phase> phases;

    /** The phase that tells the pools apart. */
    final Phase peak;

    Load(int workMillis, int timeoutMillis, Phase before, Phase peak, Phase after) {
        this.workMillis = workMillis;
        this.timeoutMillis = timeoutMillis;
        this.phases = List.of(before, peak, after);
        this.peak = peak;
    }
}

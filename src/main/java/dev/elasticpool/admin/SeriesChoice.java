package dev.elasticpool.admin;

import dev.elasticpool.internal.stats.CallFigures;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Chooses the methods, or the callers, that get series. Dubbo cannot take a series back, so half the places are kept
 * for those that are in trouble. Not thread-safe.
 */
final class SeriesChoice {
    /** A call that has run for Dubbo's default timeout counts as trouble. */
    private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Set<String> chosen = new HashSet<>();
    private final int most;

    SeriesChoice(int most) {
        this.most = most;
    }

    /** True once for each name that is chosen. */
    boolean choose(String name, CallFigures figures) {
        boolean troubled = figures.heldUp() > 0 || figures.oldestRunningNanos > SLOW_NANOS;
        return chosen.size() < (troubled ? most : most / 2) && chosen.add(name);
    }
}

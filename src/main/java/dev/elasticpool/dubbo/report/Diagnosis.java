package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Outcome;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Internal. Says in words what a {@link PoolSnapshot} shows. */
public final class Diagnosis {
    private Diagnosis() {}

    /** Who holds the threads, what waits, and what is turned away. */
    public static String of(PoolSnapshot now) {
        CallFigures all = CallFigures.sum(now.callers.values());
        int queued = now.statistics.queued();
        String words = holders(now)
                + (queued == 0
                        ? " Nothing waits."
                        : " Waiting: " + queued + ", the oldest for " + duration(now.oldestWaitingNanos) + ".");
        return all.turnedAwayPerSecond() == 0
                ? words
                : words + " Each second, " + rate(all.perSecond.of(Outcome.SHED)) + " calls are shed and "
                        + rate(all.perSecond.of(Outcome.REFUSED)) + " refused.";
    }

    /** The method and the caller that hold the most threads now. */
    static String holders(Pool pool) {
        return holders(new PoolSnapshot(pool, Stream.empty()));
    }

    private static String holders(PoolSnapshot now) {
        if (now.methods.isEmpty() || now.methods.get(0).all.running == 0) {
            return now.statistics.running() == 0
                    ? "No thread is busy."
                    : "Busy threads: " + now.statistics.running() + ", the oldest for "
                            + duration(now.oldestRunningNanos) + ". None is in a service method.";
        }
        MethodFigures method = now.methods.get(0);
        Map.Entry<String, CallFigures> caller =
                now.callers.entrySet().iterator().next();
        int limit = now.statistics.limit();
        return method.name + " holds " + method.all.running + " of "
                + (limit == PoolSpec.UNLIMITED ? "unlimited" : String.valueOf(limit)) + " threads, the oldest for "
                + duration(method.all.oldestRunningNanos) + ". Caller " + caller.getKey() + " holds "
                + caller.getValue().running + ".";
    }

    /** At most seven characters, for up to a year. */
    public static String duration(long nanos) {
        double millis = (double) nanos / 1e6;
        if (millis < 999.5) {
            return String.format(Locale.ROOT, millis < 9.95 ? "%.1f ms" : "%.0f ms", millis);
        }
        double seconds = millis / 1e3;
        return seconds < 36_000
                ? String.format(Locale.ROOT, seconds < 99.95 ? "%.1f s" : "%.0f s", seconds)
                : String.format(Locale.ROOT, "%.0f h", seconds / 3600);
    }

    public static String rate(double perSecond) {
        return String.format(Locale.ROOT, perSecond > 0 && perSecond < 9.95 ? "%.1f" : "%.0f", perSecond);
    }
}

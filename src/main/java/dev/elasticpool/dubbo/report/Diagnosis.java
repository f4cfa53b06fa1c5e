package dev.elasticpool.dubbo.report;

import static dev.elasticpool.dubbo.report.Words.duration;
import static dev.elasticpool.dubbo.report.Words.rate;

import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Totals;
import java.util.Map;

/** Internal. Says in words what a {@link CallsSnapshot} shows. */
public final class Diagnosis {
    /** A caller that has company is named if it sends this part of the calls. */
    private static final double GREEDY = 2.0 / 3;

    private Diagnosis() {}

    /** The headline, what waits, what is turned away, and what ends too late. */
    public static String of(CallsSnapshot now) {
        Totals rates = now.all.perSecond;
        return headline(now)
                + (now instanceof PoolSnapshot ? waiting((PoolSnapshot) now) : "")
                + (now.all.turnedAwayPerSecond() == 0
                        ? ""
                        : " Each second, " + rate(rates.of(Outcome.SHED)) + " calls are shed and "
                                + rate(rates.of(Outcome.REFUSED)) + " refused.")
                + (rates.late() == 0 ? "" : " " + late(rates));
    }

    private static String waiting(PoolSnapshot now) {
        int queued = now.statistics.queued();
        return queued == 0
                ? " No call waits for a thread."
                : " Waiting for a thread: " + queued + ", the oldest for " + duration(now.oldestWaitingNanos) + ".";
    }

    public static String late(Totals perSecond) {
        return "Each second, " + rate(perSecond.late()) + " calls end after their timeout, which takes "
                + rate(perSecond.lateSeconds()) + " threads.";
    }

    /** The {@link Cause}, or else who holds the threads. Then the method that is held back. */
    static String headline(CallsSnapshot now) {
        if (now.all.running == 0) {
            return now instanceof PoolSnapshot ? otherTasks((PoolSnapshot) now) : "No call is running.";
        }
        String cause = new Cause(now).words();
        return (cause.isEmpty() ? holders(now) : cause)
                + now.methods.stream()
                        .filter(each -> each.isLimited)
                        .findFirst()
                        .map(held ->
                                " " + held.name + " is held to " + held.limit + " calls: " + held.limitReason() + ".")
                        .orElse("");
    }

    /** For a pool whose handlers are well. */
    private static String holders(CallsSnapshot now) {
        MethodFigures method = now.methods.get(0);
        String caller = now.callers.keySet().iterator().next();
        String demand = "";
        if (now.all.heldUp() > 0 && now.all.running > now.limit / 2) {
            demand = "More calls arrive than the threads can serve. ";
            for (Map.Entry<String, CallFigures> each : now.callers.entrySet()) {
                if (isGreedy(each.getValue(), now.all)) {
                    caller = each.getKey();
                    int percent = (int) (100 * each.getValue().offeredPerSecond() / now.all.offeredPerSecond());
                    demand = "Caller " + caller + " sends " + percent + "% of the calls. ";
                }
            }
        }
        return demand + method.name + " holds " + method.all.running + " of "
                + (now.limit == PoolSpec.UNLIMITED ? "unlimited" : String.valueOf(now.limit))
                + " threads, the oldest for " + duration(method.all.oldestRunningNanos) + ". Caller " + caller
                + " holds " + now.callers.getOrDefault(caller, CallFigures.NONE).running + ".";
    }

    /** Rates lag by some seconds, and would blame an old caller for a new one's flood. So its calls must pile up too. */
    private static boolean isGreedy(CallFigures caller, CallFigures all) {
        return caller.offeredPerSecond() < all.offeredPerSecond()
                && caller.offeredPerSecond() >= GREEDY * all.offeredPerSecond()
                && caller.heldUp() >= GREEDY * all.heldUp();
    }

    private static String otherTasks(PoolSnapshot now) {
        return now.statistics.running() == 0
                ? "No thread is busy."
                : "Busy threads: " + now.statistics.running() + ", the oldest for " + duration(now.oldestRunningNanos)
                        + ". None is in a service method.";
    }
}

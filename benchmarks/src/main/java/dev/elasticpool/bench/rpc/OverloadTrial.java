package dev.elasticpool.bench.rpc;

import static dev.elasticpool.bench.rpc.OverloadCase.CAPACITY;
import static dev.elasticpool.bench.rpc.OverloadCase.TIMEOUT_MILLIS;

import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.rpc.Load.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** One provider JVM's two overloads: twice its capacity, and five times then half. Each meets a fresh pool. */
record OverloadTrial(Timing timing, Trace twice, Trace surge, long connectionsLost) {
    /** The seconds, from the start of either load, at which each part begins. Half load comes first. */
    record Timing(int warmUpMillis, int overload, int steady, int fall, int end) {
        static Timing of(Plan plan, OverloadCase scenario) {
            int overload = plan.pick(1, 1, 5);
            int steady = overload + plan.pick(1, scenario.settleSeconds(), scenario.settleSeconds());
            int fall = steady + plan.pick(1, scenario.settleSeconds() > 2 ? 3 : 6, 20);
            // Triple has about twice the code to compile.
            int warmUp = plan.pick(200, 3000, 10_000) * (scenario.protocol().equals("tri") ? 2 : 1);
            return new Timing(warmUp, overload, steady, fall, fall + plan.pick(2, 4, 15));
        }
    }

    static OverloadTrial run(OverloadCase scenario, Contender contender, Timing timing, Path log)
            throws IOException, InterruptedException {
        Phase lead = new Phase(CAPACITY / 2, timing.overload() * 1000);
        Phase tail = new Phase(CAPACITY / 2, (timing.end() - timing.fall()) * 1000);
        int overloadMillis = (timing.fall() - timing.overload()) * 1000;
        try (ProviderProcess provider = new ProviderProcess(contender.jars(), false, log);
                Caller warm = provider.export(scenario.protocol(), 0, 0, contender.settings(), 10_000);
                Caller first = export(provider, scenario, contender);
                Caller second = export(provider, scenario, contender)) {
            if (Load.saturate(warm, 4, timing.warmUpMillis()) == 0) {
                throw new IOException("No warm-up call was served: see " + log);
            }
            Trace twice = Load.openLoop(first, lead, new Phase(2 * CAPACITY, overloadMillis));
            Trace surge = Load.openLoop(second, lead, new Phase(5 * CAPACITY, overloadMillis), tail);
            // The caller misses a quick reconnection, and the provider one that never comes.
            long lost = Math.max(twice.disconnections(), provider.reconnections(first))
                    + Math.max(surge.disconnections(), provider.reconnections(second));
            return new OverloadTrial(timing, twice, surge, lost);
        }
    }

    private static Caller export(ProviderProcess provider, OverloadCase scenario, Contender contender)
            throws IOException {
        return provider.export(
                scenario.protocol(),
                scenario.handlerMillis(),
                scenario.databaseConnections(),
                contender.settings(),
                TIMEOUT_MILLIS);
    }

    /** The steady part of the load at twice capacity. */
    Trace steady() {
        return twice.between(timing.steady(), timing.fall());
    }

    /** All of the load at twice capacity, its onset included. */
    Trace whole() {
        return twice.between(timing.overload(), timing.fall());
    }

    double goodput(Trace load) {
        return Arrays.stream(load.servedEachSecond(timing.steady(), timing.fall()))
                .average()
                .orElseThrow();
    }

    double worstSecond(Trace load) {
        return Arrays.stream(load.servedEachSecond(timing.steady(), timing.fall()))
                .min()
                .orElseThrow();
    }

    double secondsToRecover() {
        return surge.secondsToRecover(timing.fall());
    }
}

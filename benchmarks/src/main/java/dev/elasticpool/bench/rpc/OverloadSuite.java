package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Suite;
import dev.elasticpool.bench.rpc.OverloadTrial.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Offers a provider more than it can serve, with Dubbo's pools and with ours. */
public final class OverloadSuite implements Suite {
    @Override
    public List<String> rows() {
        return OverloadCase.ALL.stream().map(OverloadCase::row).toList();
    }

    @Override
    public List<String> pools() {
        return OverloadCase.ALL.stream()
                .flatMap(scenario -> scenario.contenders().stream())
                .map(Contender::name)
                .distinct()
                .toList();
    }

    @Override
    public void run(Plan plan, Results results) throws IOException, InterruptedException {
        for (OverloadCase scenario : OverloadCase.ALL) {
            List<Contender> contenders = scenario.contenders().stream()
                    .filter(contender -> plan.hasPool(contender.name()))
                    .toList();
            if (plan.hasRow(scenario.row()) && !contenders.isEmpty()) {
                run(scenario, contenders, plan, results);
            }
        }
    }

    private static void run(OverloadCase scenario, List<Contender> contenders, Plan plan, Results results)
            throws IOException, InterruptedException {
        Timing timing = Timing.of(plan, scenario);
        Map<Contender, List<OverloadTrial>> trials = new LinkedHashMap<>();
        int rounds = plan.pick(1, 1, 3);
        for (int round = 1; round <= rounds; round++) {
            for (Contender contender : contenders) {
                results.progress(scenario.row() + ", round " + round + " of " + rounds + ": " + contender.name() + ", "
                        + (timing.fall() + timing.end()) + " s of load");
                OverloadTrial trial = OverloadTrial.run(
                        scenario, contender, timing, results.log(scenario.row() + "-" + contender.name()));
                trials.computeIfAbsent(contender, key -> new ArrayList<>()).add(trial);
                results.progress("  goodput " + Spread.format(trial.goodput(trial.twice())) + " at 2x, "
                        + Spread.format(trial.goodput(trial.surge())) + " at 5x");
            }
        }
        new OverloadPage(scenario, timing, trials).save(results);
    }
}

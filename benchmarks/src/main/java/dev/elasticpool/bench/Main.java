package dev.elasticpool.bench;

import dev.elasticpool.bench.pool.LanesSuite;
import dev.elasticpool.bench.pool.PoolSuite;
import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Suite;
import dev.elasticpool.bench.rpc.CallsSuite;
import dev.elasticpool.bench.rpc.FleetSuite;
import dev.elasticpool.bench.rpc.GeneratedSuite;
import dev.elasticpool.bench.rpc.MixedSuite;
import dev.elasticpool.bench.rpc.OverloadSuite;
import dev.elasticpool.bench.rpc.SizingSuite;
import dev.elasticpool.bench.rpc.VirtualSuite;
import dev.elasticpool.bench.rpc.WaitingSuite;
import java.nio.file.Path;
import java.util.List;

/** Runs one suite: {@code Main SUITE OPTION...}. The {@code run} script is the way in. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        int status = 1;
        try {
            status = run(args[0], List.of(args).subList(1, args.length));
        } catch (Exception failure) {
            failure.printStackTrace();
        }
        System.exit(status); // Dubbo and some peers leave threads that would keep the JVM alive.
    }

    private static int run(String name, List<String> options) throws Exception {
        Suite suite = switch (name) {
            case "overload" -> new OverloadSuite();
            case "pool" -> new PoolSuite();
            case "calls" -> new CallsSuite();
            case "mixed" -> new MixedSuite();
            case "sizing" -> new SizingSuite();
            case "waiting" -> new WaitingSuite();
            case "generated" -> new GeneratedSuite();
            case "lanes" -> new LanesSuite();
            case "fleet" -> new FleetSuite();
            case "virtual" -> new VirtualSuite();
            default -> throw new IllegalArgumentException("Unknown suite: " + name);
        };
        String choices =
                name + "\n  rows:  " + String.join(" ", suite.rows()) + "\n  pools: " + String.join(" ", suite.pools());
        if (options.contains("--list")) {
            System.out.println(choices);
            return 0;
        }
        Plan plan = Plan.parse(options);
        if (!suite.rows().containsAll(plan.rows()) || !suite.pools().containsAll(plan.pools())) {
            System.err.println("No such row or pool. The choices are, for " + choices);
            return 2;
        }
        Results results = new Results(Path.of(System.getProperty("bench.results")), name, plan);
        suite.run(plan, results);
        results.progress("done: " + results.folder());
        return 0;
    }
}

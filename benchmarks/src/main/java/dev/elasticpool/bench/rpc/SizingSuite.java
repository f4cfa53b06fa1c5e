package dev.elasticpool.bench.rpc;

import static dev.elasticpool.bench.rpc.Figure.goodput;
import static dev.elasticpool.bench.rpc.Figure.inTime;
import static dev.elasticpool.bench.rpc.Figure.p99;
import static dev.elasticpool.bench.rpc.Figure.totalGoodput;
import static dev.elasticpool.bench.rpc.Target.atLeast;
import static dev.elasticpool.bench.rpc.Target.levelWithPeers;
import static dev.elasticpool.bench.rpc.Target.percentOf;
import static dev.elasticpool.bench.rpc.Target.under;

import java.util.List;
import java.util.stream.Stream;

/** Providers with no sizes set, in front of something that fills before the threads do. */
public final class SizingSuite extends ScenarioSuite {
    private static final String QUERY = "; query db sleep=300 rate=55 timeout=1000 cap=16";
    private static final String SHARED = "; lookup db sleep=5 rate=100; report db sleep=300 rate=60 timeout=3000 cap=7";
    private static final Target NEAR_BY_HAND = percentOf(90, "by-hand", goodput("query"));
    private static final Target LEVEL = levelWithPeers(totalGoodput());

    private static final List<Case> MAIN = List.of(
            new Case(
                    "connections", "One of 8 connections for 300 ms", "seconds=15 from=3" + QUERY, NEAR_BY_HAND, LEVEL),
            new Case(
                    "30-connections",
                    "One of 30 connections for 450 ms, Poisson arrivals",
                    "seconds=15 from=3 connections=30; query db sleep=450 rate=170 poisson timeout=2000 cap=60",
                    NEAR_BY_HAND,
                    LEVEL),
            new Case(
                    "cpu",
                    "30 ms of CPU a call, on one core",
                    "seconds=12 from=3 one-core; query cpu=30 rate=100 cap=6",
                    NEAR_BY_HAND,
                    LEVEL),
            shared("shared", "Lookups and reports share 8 connections", ""),
            new Case(
                    "healthy-beside",
                    "A healthy 1 s method beside an overloaded one",
                    "seconds=15 from=3" + QUERY + "; healthy sleep=1000 rate=80 timeout=3000",
                    atLeast(99, inTime("healthy")),
                    NEAR_BY_HAND,
                    LEVEL),
            new Case(
                    "futures",
                    "Handlers that return a future",
                    "seconds=15 from=3" + QUERY + " future",
                    NEAR_BY_HAND,
                    LEVEL),
            new Case(
                    "slowdown",
                    "A database slows tenfold for 20 s",
                    "seconds=30 from=3 slowdown=10@3-23; query db sleep=40 rate=100 timeout=1000 cap=16",
                    atLeast(18, goodput("query").between(3, 23)),
                    atLeast(100, inTime("query").between(26, 30)),
                    LEVEL),
            new Case(
                    "hikari",
                    "HikariCP's 8 connections to H2",
                    "seconds=15 from=3 hikari" + QUERY,
                    NEAR_BY_HAND,
                    LEVEL),
            shared("hikari-shared", "Lookups and reports share HikariCP", " hikari"));

    private static final List<Case> HEALTHY = List.of(
            new Case(
                    "after-overload",
                    "Healthy load straight after an overload",
                    "seconds=12 from=6; query db sleep=300 rate=55,20@6 timeout=1000 cap=16;"
                            + " healthy sleep=400 rate=0,150@6 timeout=1000",
                    atLeast(100, inTime("healthy")),
                    under(500, p99("healthy")),
                    atLeast(100, inTime("query").between(7, 12))),
            new Case(
                    "nested",
                    "Handlers that call their own port, overloaded and then not",
                    "seconds=15 from=3; query db sleep=150 nested=5 rate=105,35@9 timeout=1000 cap=24",
                    percentOf(90, "by-hand", goodput("query").between(3, 9)),
                    atLeast(100, inTime("query").between(11, 15))));

    /** Other numbers, which the rule is not tuned on. */
    private static final List<Case> HELD_OUT = List.of(new Case(
            "12-shared",
            "Lookups and reports share 12 connections, Poisson arrivals",
            "seconds=17 from=5 connections=12; lookup db sleep=15 rate=70 poisson timeout=300;"
                    + " report db sleep=500 rate=45 poisson timeout=2000 cap=10",
            atLeast(95, inTime("lookup")),
            percentOf(90, "by-hand", goodput("report")),
            LEVEL));

    private static Case shared(String row, String title, String database) {
        return new Case(
                row,
                title,
                "seconds=17 from=5" + database + SHARED,
                atLeast(95, inTime("lookup")),
                atLeast(20, goodput("report")),
                LEVEL);
    }

    @Override
    List<Case> cases() {
        return Stream.of(MAIN, HEALTHY, HELD_OUT).flatMap(List::stream).toList();
    }

    @Override
    List<Contender> contenders(Scenario scenario) {
        int timeout =
                scenario.flows().stream().mapToInt(Flow::timeoutMillis).max().orElseThrow();
        String system = " sentinel-rt=" + timeout / 2 + (scenario.oneCore() ? " sentinel-cpu=0.9" : "");
        return List.of(
                new Contender("fixed", Jars.STOCK, FIXED),
                new Contender("ours", Jars.PLUGIN, "threadpool=adaptive-core"),
                new Contender("stock-eager", Jars.STOCK, STOCK_EAGER + " threads=200"),
                new Contender("by-hand", Jars.STOCK, FIXED + HandRules.executes(scenario)),
                new Contender("vegas", Jars.STOCK, FIXED + " netflix=vegas"),
                new Contender("gradient2", Jars.STOCK, FIXED + " netflix=gradient2"),
                new Contender("sentinel", Jars.SENTINEL, FIXED + system));
    }

    @Override
    Figure charted(String flow) {
        return goodput(flow);
    }
}

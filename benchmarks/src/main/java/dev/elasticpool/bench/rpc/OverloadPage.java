package dev.elasticpool.bench.rpc;

import static dev.elasticpool.bench.rpc.OverloadCase.CAPACITY;
import static dev.elasticpool.bench.rpc.OverloadCase.TIMEOUT_MILLIS;

import dev.elasticpool.bench.report.Charts;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Table;
import dev.elasticpool.bench.rpc.OverloadTrial.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The table and charts of one overload case. */
record OverloadPage(OverloadCase scenario, Timing timing, Map<Contender, List<OverloadTrial>> trials) {
    /** Goodput below three quarters of capacity counts as a collapse. */
    private static final int COLLAPSE = CAPACITY * 3 / 4;

    /** A line of the table. The target is empty where there is none. */
    private record Line(String label, ToDoubleFunction<OverloadTrial> figure, String target, DoublePredicate met) {
        Line(String label, ToDoubleFunction<OverloadTrial> figure) {
            this(label, figure, "", value -> true);
        }

        Line withTargetIf(boolean applies) {
            return applies ? this : new Line(label, figure);
        }
    }

    void save(Results results) throws IOException {
        StringBuilder body = new StringBuilder();
        trials.keySet().forEach(pool -> body.append("- " + pool.name() + ": `" + pool.settings() + "`\n"));
        body.append("\nCapacity is " + CAPACITY + " calls a second, and the timeout " + TIMEOUT_MILLIS + " ms. ")
                .append("Each overload lasts " + (timing.fall() - timing.overload()) + " s. Unless marked, figures ")
                .append("leave out its first " + (timing.steady() - timing.overload()) + " s. Half load then lasts ")
                .append((timing.end() - timing.fall()) + " s; \"never\" means that errors lasted as long. ")
                .append("Median (range) of " + trials.values().iterator().next().size() + " round(s).\n\n")
                .append(table())
                .append(chart(results, "2x", "Twice capacity", OverloadTrial::twice, timing.fall()))
                .append(chart(results, "5x", "Five times capacity, then half", OverloadTrial::surge, timing.end()));
        results.page(scenario.row(), "Overload: " + scenario.title(), body.toString());
    }

    private List<Line> lines() {
        int goodput = scenario.targetGoodput();
        int half = TIMEOUT_MILLIS / 2;
        boolean sized = scenario.databaseConnections() == 0;
        return List.of(
                new Line(
                        "2x: goodput, calls a second",
                        t -> t.goodput(t.twice()),
                        "at least " + goodput,
                        v -> v >= goodput),
                new Line("2x: goodput in the worst second", t -> t.worstSecond(t.twice())),
                new Line("2x: timed out, %", t -> t.steady().percent(Outcome.TIMED_OUT), "under 1", v -> v < 1)
                        .withTargetIf(sized),
                new Line("2x: timed out, onset included, %", t -> t.whole().percent(Outcome.TIMED_OUT)),
                new Line("2x: shed, %", t -> t.steady().percent(Outcome.SHED)),
                new Line("2x: refused, %", t -> t.steady().percent(Outcome.REFUSED)),
                new Line("2x: other errors, %", t -> t.steady().percent(Outcome.FAILED)),
                new Line("2x: served calls, p50 ms", t -> t.steady().latencyMillis(Outcome.SERVED, 50)),
                new Line("2x: served calls, p99 ms", t -> t.steady().latencyMillis(Outcome.SERVED, 99)),
                new Line(
                                "2x: shed calls, p99 ms",
                                t -> t.steady().latencyMillis(Outcome.SHED, 99),
                                "at most " + half,
                                v -> v <= half)
                        .withTargetIf(sized),
                new Line(
                        "2x: slowest shed call, onset included, ms",
                        t -> t.whole().latencyMillis(Outcome.SHED, 100)),
                new Line(
                        "5x: goodput, calls a second",
                        t -> t.goodput(t.surge()),
                        "at least " + COLLAPSE,
                        v -> v >= COLLAPSE),
                new Line("5x: goodput in the worst second", t -> t.worstSecond(t.surge())),
                new Line(
                        "Back to half: seconds to the last error",
                        OverloadTrial::secondsToRecover,
                        "at most 2",
                        v -> v <= 2),
                new Line("Connections lost, at least", OverloadTrial::connectionsLost, "0", v -> v == 0),
                new Line("2x: the sender's worst lag, ms", t -> t.twice().lagMillis(100)),
                new Line("5x: the sender's worst lag, ms", t -> t.surge().lagMillis(100)));
    }

    private Table table() {
        List<String> headings = new ArrayList<>(List.of("Figure", "Target for ours"));
        trials.keySet().forEach(pool -> headings.add(pool.name()));
        Table table = new Table(headings);
        for (Line line : lines()) {
            List<String> cells = new ArrayList<>(List.of(line.label(), line.target()));
            trials.forEach((pool, rounds) -> {
                Spread spread = Spread.of(rounds.stream().mapToDouble(line.figure()));
                boolean judged = pool.ours() && !line.target().isEmpty();
                cells.add(spread + (judged ? ", " + Table.verdict(line.met().test(spread.median())) : ""));
            });
            table.row(cells);
        }
        return table;
    }

    private String chart(Results results, String name, String load, Function<OverloadTrial, Trace> trace, int seconds)
            throws IOException {
        Map<String, double[]> series = new LinkedHashMap<>();
        trials.forEach((pool, rounds) -> {
            List<double[]> served = rounds.stream()
                    .map(trial -> trace.apply(trial).servedEachSecond(0, seconds))
                    .toList();
            series.put(
                    pool.name(),
                    IntStream.range(0, seconds)
                            .mapToDouble(second -> Spread.of(served.stream().mapToDouble(round -> round[second]))
                                    .median())
                            .toArray());
        });
        String title = load + ": " + scenario.title();
        String subtitle = "Calls a second answered within " + TIMEOUT_MILLIS + " ms. Capacity is " + CAPACITY
                + ". Overload from " + timing.overload() + " s to " + timing.fall() + " s.";
        return results.chart(scenario.row() + "-" + name, title, Charts.lines(title, subtitle, series));
    }
}

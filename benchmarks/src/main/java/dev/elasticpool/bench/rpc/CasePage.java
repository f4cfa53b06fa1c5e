package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Charts;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The tables and chart of one case on one protocol. */
record CasePage(Case subject, String protocol, Map<Contender, Trial> trials) {
    void save(Results results, Figure charted, boolean eachSecond) throws IOException {
        Scenario scenario = subject.scenario();
        StringBuilder body = new StringBuilder("`" + scenario.text() + "`\n\n");
        trials.keySet().forEach(pool -> body.append("- " + pool.name() + ": `" + pool.settings() + "`\n"));
        body.append("\nOne trial. Unless marked, figures are from " + scenario.from() + " s to " + scenario.seconds()
                + " s.\n\n");
        Table table = new Table(headings(List.of("Figure", "Target for ours"), trials.keySet()));
        lines().forEach(line -> table.row(cells(List.of(), line)));
        body.append(table).append(chart(results, charted));
        if (eachSecond) {
            trials.forEach((pool, trial) -> body.append(pool.name() + ", second by second:\n\n" + seconds(trial)));
        }
        results.page(name(), title(), body.toString());
    }

    /** Adds the targets, and the sender's lag, to a table of the whole suite. */
    void summarise(Table summary) {
        List<String> place = List.of(subject.row(), protocol);
        subject.targets().forEach(target -> summary.row(cells(place, target)));
        summary.row(cells(place, Target.shown(Figure.lag("p99", 99))));
    }

    static List<String> headings(List<String> first, Iterable<Contender> contenders) {
        List<String> headings = new ArrayList<>(first);
        contenders.forEach(contender -> headings.add(contender.name()));
        return headings;
    }

    private String name() {
        return subject.row() + "-" + protocol;
    }

    private String title() {
        return subject.title() + " (" + protocol + ")";
    }

    private List<String> cells(List<String> first, Target line) {
        List<String> cells = new ArrayList<>(first);
        cells.addAll(List.of(line.figure().label(), line.wanted()));
        trials.keySet().forEach(pool -> cells.add(line.cell(pool, trials)));
        return cells;
    }

    private List<Target> lines() {
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.inTime(subject.scenario().flows().get(0).name()).withOnset());
        for (Flow flow : subject.scenario().flows()) {
            figures.addAll(figures(flow.name()));
        }
        figures.addAll(List.of(
                Figure.totalGoodput(), Figure.connectionsLost(), Figure.lag("p99", 99), Figure.lag("worst", 100)));
        List<Target> lines = new ArrayList<>(subject.targets());
        for (Figure figure : figures) {
            if (lines.stream().noneMatch(line -> line.figure().label().equals(figure.label()))) {
                lines.add(Target.shown(figure));
            }
        }
        return lines;
    }

    private static List<Figure> figures(String flow) {
        return List.of(
                Figure.inTime(flow),
                Figure.goodput(flow),
                Figure.p99(flow),
                Figure.percent(flow, Outcome.TIMED_OUT, "timed out"),
                Figure.percent(flow, Outcome.FAILED, "other errors"),
                Figure.running(flow));
    }

    private static Table seconds(Trial trial) {
        Table table = new Table(
                "From", "Flow", "In time, %", "In time", "p99 ms", "Timed out, %", "Other errors, %", "Running");
        for (Flow flow : trial.scenario().flows()) {
            for (int second = 0; second < trial.scenario().seconds(); second++) {
                List<String> cells = new ArrayList<>(List.of(second + " s", flow.name()));
                for (Figure figure : figures(flow.name())) {
                    cells.add(Spread.format(figure.between(second, second + 1).of(trial)));
                }
                table.row(cells);
            }
        }
        return table;
    }

    /** Dubbo's default beside ours. A second with no calls counts as zero. */
    private String chart(Results results, Figure figure) throws IOException {
        Map<String, double[]> series = new LinkedHashMap<>();
        trials.forEach((pool, trial) -> {
            if (pool.ours() || pool.name().equals("fixed")) {
                series.put(
                        pool.name(),
                        IntStream.range(0, trial.scenario().seconds())
                                .mapToDouble(second ->
                                        figure.between(second, second + 1).of(trial))
                                .map(value -> Double.isNaN(value) ? 0 : value)
                                .toArray());
            }
        });
        return series.isEmpty() ? "" : results.chart(name(), title(), Charts.lines(title(), figure.label(), series));
    }
}

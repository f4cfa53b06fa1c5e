package dev.elasticpool.bench.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One measure's figures, for each pool and round. A ratio is only ever taken between figures of the same round. */
public final class Comparison {
    private static final Set<String> OURS = Set.of(
            "eager", "eager-alone", "aggressive", "adaptive-core", "eager-virtual", "fair-share-off", "baseline");

    /** Limits and controls, and a pool with no bound. */
    private static final Set<String> NO_PEERS = Set.of("no-pool", "direct", "fixed-again", "fixed-observed", "virtual");

    private final Measure measure;
    private final Map<String, List<Double>> figures = new LinkedHashMap<>();

    public Comparison(Measure measure) {
        this.measure = measure;
    }

    /** Adds a pool's figure for its next round, or NaN if the trial failed. */
    public void add(String pool, double figure) {
        figures.computeIfAbsent(pool, name -> new ArrayList<>()).add(figure);
    }

    /** Saves the chart, and returns it and the tables as Markdown. */
    public String render(Results results) throws IOException {
        Map<String, Spread> ranked = new LinkedHashMap<>();
        Table table = new Table("Pool", measure.unit() + ": median (95% interval)", "eager / this pool");
        for (String pool : ranking()) {
            ranked.put(pool, spread(pool));
            long failed =
                    figures.get(pool).stream().filter(figure -> figure.isNaN()).count();
            String note = failed == 0
                    ? ""
                    : "; failed " + failed + " of " + figures.get(pool).size() + " rounds";
            table.row(OURS.contains(pool) ? "**" + pool + "**" : pool, spread(pool) + note, ratio("eager", pool));
        }
        String subtitle = measure.unit() + (measure.moreIsBetter() ? "; more" : "; less")
                + " is better. Median of the rounds, and its 95% interval, JDK "
                + Runtime.version().feature() + ".";
        String svg = Charts.bars(measure.title(), subtitle, ranked, OURS::contains);
        return "### " + measure.title() + "\n\n" + table + goals()
                + results.chart(measure.name(), measure.title(), svg);
    }

    private String goals() {
        Table table = new Table("Comparison", "Median (95% interval)", "Wanted", "Result");
        String bestPeer = ranking().stream()
                .filter(pool -> !OURS.contains(pool) && !NO_PEERS.contains(pool))
                .findFirst()
                .orElse("none run");
        for (Goal goal : measure.goals()) {
            Spread value;
            String label;
            if (goal.baseline().equals(Goal.ABSOLUTE)) {
                value = spread(goal.pool());
                label = goal.pool();
            } else if (goal.baseline().equals(Goal.BEST_PEER)) {
                value = ratio(goal.pool(), bestPeer);
                label = goal.pool() + " / best peer (" + bestPeer + ")";
            } else {
                value = ratio(goal.pool(), goal.baseline());
                label = goal.pool() + " / " + goal.baseline();
            }
            if (Double.isNaN(goal.bound())) {
                table.row(label, value, "", "");
            } else {
                boolean met = measure.moreIsBetter() ? value.median() >= goal.bound() : value.median() <= goal.bound();
                String wanted = goal.kind()
                        + (measure.moreIsBetter() ? ": at least " : ": at most ")
                        + Spread.format(goal.bound());
                table.row(label, value, wanted, value.isEmpty() ? "not measured" : Table.verdict(met));
            }
        }
        return measure.goals().isEmpty() ? "" : table.toString();
    }

    /** Best first; a pool with no figure sorts last. */
    private List<String> ranking() {
        int sign = measure.moreIsBetter() ? -1 : 1;
        return figures.keySet().stream()
                .sorted(Comparator.comparingDouble(pool -> sign * spread(pool).median()))
                .toList();
    }

    private Spread spread(String pool) {
        return Spread.of(figures.getOrDefault(pool, List.of()).stream().mapToDouble(Double::doubleValue));
    }

    private Spread ratio(String pool, String baseline) {
        List<Double> above = figures.getOrDefault(pool, List.of());
        List<Double> below = figures.getOrDefault(baseline, List.of());
        return Spread.of(IntStream.range(0, Math.min(above.size(), below.size()))
                .mapToDouble(round -> above.get(round) / below.get(round))
                .filter(Double::isFinite));
    }
}

package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Spread;
import dev.elasticpool.bench.report.Table;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** What a figure should be for our contenders. The bound is NaN if it rests on a contender that was not run. */
record Target(Figure figure, String wanted, boolean least, ToDoubleFunction<Map<Contender, Trial>> bound) {
    /** How far below the best peer still counts as level with it. */
    private static final int NOISE_PERCENT = 5;

    static Target atLeast(double bound, Figure figure) {
        return new Target(figure, "at least " + Spread.format(bound), true, trials -> bound);
    }

    static Target under(double bound, Figure figure) {
        return new Target(figure, "under " + Spread.format(bound), false, trials -> bound);
    }

    static Target percentOf(int percent, String contender, Figure figure) {
        return ofBest(percent, contender, other -> other.name().equals(contender), figure);
    }

    /** A size set by hand is no peer, since it knows the answer. */
    static Target levelWithPeers(Figure figure) {
        return ofBest(
                100 - NOISE_PERCENT,
                "the best peer",
                other -> !other.ours() && !other.name().equals("by-hand"),
                figure);
    }

    /** A figure that is shown and not judged. */
    static Target shown(Figure figure) {
        return new Target(figure, "", true, trials -> Double.NaN);
    }

    private static Target ofBest(int percent, String name, Predicate<Contender> among, Figure figure) {
        return new Target(
                figure,
                "at least " + percent + "% of " + name,
                true,
                trials -> percent
                        * trials.keySet().stream()
                                .filter(among)
                                .mapToDouble(other -> figure.of(trials.get(other)))
                                .max()
                                .orElse(Double.NaN)
                        / 100);
    }

    /** The contender's figure, with a verdict if it is ours. */
    String cell(Contender contender, Map<Contender, Trial> trials) {
        double value = figure.of(trials.get(contender));
        // A share just short of all must not read as 100.
        String text = value > 99.9 && value < 100 ? "99.9" : Spread.format(value);
        if (!contender.ours() || wanted.isEmpty()) {
            return text;
        }
        double limit = bound.applyAsDouble(trials);
        return text + ", "
                + (Double.isNaN(limit)
                        ? "not judged"
                        : Table.verdict(least ? value >= limit && value > 0 : value < limit));
    }
}

package dev.elasticpool.bench.report;

import java.util.List;
import java.util.Optional;

/** What to run, and for how long. An empty list of rows or pools means all of them. */
public record Plan(Length length, List<String> rows, List<String> pools, List<String> options) {
    /** How long the trials are. */
    public enum Length {
        SMOKE,
        QUICK,
        FULL
    }

    public static Plan parse(List<String> options) {
        Length length = options.contains("--quick") ? Length.QUICK : Length.FULL;
        return new Plan(
                options.contains("--smoke") ? Length.SMOKE : length,
                values(options, "--rows="),
                values(options, "--pools="),
                options);
    }

    private static List<String> values(List<String> options, String prefix) {
        return options.stream()
                .filter(option -> option.startsWith(prefix))
                .flatMap(option -> List.of(option.substring(prefix.length()).split(",")).stream())
                .toList();
    }

    public boolean has(String option) {
        return options.contains(option);
    }

    /** What follows the prefix in the last option that has it. */
    public Optional<String> value(String prefix) {
        return options.stream()
                .filter(option -> option.startsWith(prefix))
                .map(option -> option.substring(prefix.length()))
                .reduce((earlier, later) -> later);
    }

    /** A quick run has the time for only one protocol. */
    public List<String> protocols() {
        return value("--protocol=")
                .map(List::of)
                .orElse(length == Length.QUICK ? List.of("dubbo") : List.of("dubbo", "triple"));
    }

    public int pick(int smoke, int quick, int full) {
        return switch (length) {
            case SMOKE -> smoke;
            case QUICK -> quick;
            case FULL -> full;
        };
    }

    /** The number of rounds, unless {@code --rounds} gives it. */
    public int rounds(int smoke, int quick, int full) {
        return value("--rounds=").map(Integer::parseInt).orElse(pick(smoke, quick, full));
    }

    public boolean hasRow(String row) {
        return rows.isEmpty() || rows.contains(row);
    }

    public boolean hasPool(String pool) {
        return pools.isEmpty() || pools.contains(pool);
    }
}

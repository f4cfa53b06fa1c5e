package dev.elasticpool.bench.rpc;

import java.util.List;

/**
 * One application's calls to one method of {@link Work}. Each passes {@code index}, by which the handler finds its job.
 *
 * @param priority the {@code call-priority} attachment, or empty for none
 * @param cap how many of these calls an operator who knows the load would let run at once, or 0 for any number
 */
record Flow(
        int index,
        String name,
        String method,
        String application,
        String priority,
        int timeoutMillis,
        int cap,
        Arrivals arrivals,
        Job job) {
    /** What the handler does. {@code rarePercent} of the calls sleep for {@code rareMillis} instead. */
    record Job(int sleepMillis, boolean database, int cpuMillis, int nestedMillis, int rarePercent, int rareMillis) {
        boolean isEmpty() {
            return sleepMillis + cpuMillis + nestedMillis + rarePercent == 0 && !database;
        }
    }

    /** Longer than any trial. */
    private static final int HANG_MILLIS = 3_600_000;

    /** Adds a new method's label to {@code labels}, where its place picks one of {@link Work#PLAIN_METHODS}. */
    static Flow parse(int index, String clause, List<String> labels) {
        String[] parts = (clause.strip() + " ").split("\\s", 2);
        Words words = new Words(parts[1]);
        int[] rare = words.numbers("rare", "\\d+:\\d+", "0:0");
        Flow flow = new Flow(
                index,
                parts[0],
                method(words, parts[0], labels),
                words.text("app", "shop"),
                words.text("priority", ""),
                words.number("timeout", 500),
                words.number("cap", 0),
                Arrivals.parse(words),
                new Job(
                        words.flag("hang") ? HANG_MILLIS : words.number("sleep", 0),
                        words.flag("db"),
                        words.number("cpu", 0),
                        words.number("nested", 0),
                        rare[0],
                        rare[1]));
        words.requireAllTaken();
        return flow;
    }

    private static String method(Words words, String name, List<String> labels) {
        if (words.flag("void")) {
            return "tell";
        }
        if (words.flag("future")) {
            return "later";
        }
        String label = words.text("method", name);
        if (label.equals("call")) {
            return label;
        }
        if (!labels.contains(label)) {
            labels.add(label);
        }
        if (labels.size() > Work.PLAIN_METHODS.size()) {
            throw new IllegalArgumentException(
                    "A case has at most " + Work.PLAIN_METHODS.size() + " methods: " + labels);
        }
        return Work.PLAIN_METHODS.get(labels.indexOf(label));
    }
}

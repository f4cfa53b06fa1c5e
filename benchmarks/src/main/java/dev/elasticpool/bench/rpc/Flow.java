package dev.elasticpool.bench.rpc;

import java.util.List;

/**
 * One application's calls to one method of {@link Work}. Each passes {@code index}, by which the handler finds its job.
 *
 * @param service which copy of the service has the method
 * @param old whether the consumer is Dubbo 2.7
 * @param callers how many each wait for their answer and call again, or 0 for calls that come when they are due
 * @param priority the {@code call-priority} attachment, or empty for none
 * @param cap how many of these calls an operator who knows the load would let run at once, or 0 for any number
 */
record Flow(
        int index,
        String name,
        String method,
        int service,
        boolean old,
        int callers,
        String application,
        String priority,
        int timeoutMillis,
        int cap,
        Arrivals arrivals,
        Job job) {
    /** What the handler does. {@code rarePercent} of the calls sleep for {@code rareMillis} instead. */
    record Job(
            int sleepMillis,
            boolean database,
            int cpuMillis,
            int nestedMillis,
            int rarePercent,
            int rareMillis,
            int hangsFrom,
            int hangsTo) {
        boolean isEmpty() {
            return sleepMillis + cpuMillis + nestedMillis + rarePercent == 0 && !database;
        }
    }

    /** Longer than any trial. */
    private static final int HANG_MILLIS = 3_600_000;

    /** Only what a {@link Caller} needs. */
    static Flow of(String method, String application, int timeoutMillis) {
        return new Flow(0, method, method, 0, false, 0, application, "", timeoutMillis, 0, null, null);
    }

    /** Adds a new method's label to {@code labels}, where its place picks one of {@link Work#PLAIN_METHODS}. */
    static Flow parse(int index, String clause, List<String> labels) {
        String[] parts = (clause.strip() + " ").split("\\s", 2);
        Words words = new Words(parts[1]);
        int[] rare = words.numbers("rare", "\\d+:\\d+", "0:0");
        int[] hangs = words.numbers("hangs", "\\d+-\\d+", "0-0");
        String label = words.flag("void") ? "tell" : words.flag("future") ? "later" : words.text("method", parts[0]);
        boolean plain = !List.of("tell", "later", "call").contains(label);
        if (plain && !labels.contains(label)) {
            labels.add(label);
        }
        int place = Math.max(0, labels.indexOf(label));
        Flow flow = new Flow(
                index,
                parts[0],
                plain ? Work.PLAIN_METHODS.get(place % Work.PLAIN_METHODS.size()) : label,
                place / Work.PLAIN_METHODS.size(),
                words.flag("old"),
                words.number("callers", 0),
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
                        rare[1],
                        hangs[0],
                        hangs[1]));
        words.requireAllTaken();
        return flow;
    }
}

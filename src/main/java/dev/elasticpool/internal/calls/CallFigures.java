package dev.elasticpool.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elasticpool.internal.UserText;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Internal. The figures of some group of calls at one moment. Rates and percentiles are recent. Immutable. */
public final class CallFigures {
    public static final CallFigures NONE = new CallFigures(0, 0, 0, 0);

    /** By the threads held, then the calls that wait or were turned away, then the traffic. */
    public static final Comparator<CallFigures> WORST_FIRST = Comparator.<CallFigures>comparingInt(each -> each.running)
            .thenComparingDouble(each -> each.waiting + each.shedRate() + each.refusedRate())
            .thenComparingDouble(CallFigures::servedRate)
            .reversed();

    public final int running;
    public final int waiting;

    /** Zero if there is none. */
    public final long oldestRunningNanos;

    public final long oldestWaitingNanos;

    private final long[] totals;
    private final double[] rates;

    /** Internal. The figures of one caller's calls to one method. */
    public static final class Row {
        private static final String UNNAMED = "(unnamed)";

        public final MethodShare method;

        /** Printable, of bounded length, and never empty. */
        public final String caller;

        public final CallFigures figures;

        public Row(MethodShare method, String callerAsSent, CallFigures figures) {
            this.method = method;
            this.figures = figures;
            // Half a surrogate pair has no encoding, so two names could differ here and not in a scrape.
            caller = callerAsSent.isEmpty()
                    ? UNNAMED
                    : new String(UserText.label(callerAsSent).getBytes(UTF_8), UTF_8);
        }
    }

    /** Calls that have no history. */
    public CallFigures(int running, long oldestRunningNanos, int waiting, long oldestWaitingNanos) {
        this(
                running,
                oldestRunningNanos,
                waiting,
                oldestWaitingNanos,
                new long[LaneHistory.WAITS],
                new double[LaneHistory.SIZE]);
    }

    CallFigures(
            int running, long oldestRunningNanos, int waiting, long oldestWaitingNanos, long[] totals, double[] rates) {
        this.running = running;
        this.waiting = waiting;
        this.oldestRunningNanos = Math.max(0, oldestRunningNanos);
        this.oldestWaitingNanos = Math.max(0, oldestWaitingNanos);
        this.totals = totals;
        this.rates = rates;
    }

    public static CallFigures sum(Collection<CallFigures> parts) {
        return parts.stream().reduce(NONE, CallFigures::plus);
    }

    /** The sum of each caller's rows, worst first. */
    public static Map<String, CallFigures> byCaller(List<Row> rows) {
        Map<String, CallFigures> sums = new TreeMap<>();
        rows.forEach(row -> sums.merge(row.caller, row.figures, CallFigures::plus));
        Map<String, CallFigures> sorted = new LinkedHashMap<>();
        sums.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(WORST_FIRST))
                .forEachOrdered(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(sorted);
    }

    private CallFigures plus(CallFigures other) {
        long[] allTotals = new long[totals.length];
        double[] allRates = new double[rates.length];
        Arrays.setAll(allTotals, i -> totals[i] + other.totals[i]);
        Arrays.setAll(allRates, i -> rates[i] + other.rates[i]);
        return new CallFigures(
                running + other.running,
                Math.max(oldestRunningNanos, other.oldestRunningNanos),
                waiting + other.waiting,
                Math.max(oldestWaitingNanos, other.oldestWaitingNanos),
                allTotals,
                allRates);
    }

    /** Whether any call is here, or lately was. */
    public boolean isActive() {
        return running + waiting + servedRate() + shedRate() + refusedRate() > 0;
    }

    /** This and the next two fall when an idle lane is dropped. {@link MethodTotals} do not. */
    public long served() {
        return totals[LaneHistory.SERVED];
    }

    public long shed() {
        return totals[LaneHistory.SHED];
    }

    public long refused() {
        return totals[LaneHistory.REFUSED];
    }

    /** This and the next two are in calls a second. */
    public double servedRate() {
        return rates[LaneHistory.SERVED];
    }

    public double shedRate() {
        return rates[LaneHistory.SHED];
    }

    public double refusedRate() {
        return rates[LaneHistory.REFUSED];
    }

    /** Of the calls that started or were shed. Zero if there were none. */
    public long waitNanos(double percent) {
        return LaneHistory.percentile(rates, LaneHistory.WAITS, percent);
    }

    /** Of the time for which calls held their thread. Zero if none has ended. */
    public long runNanos(double percent) {
        return LaneHistory.percentile(rates, LaneHistory.RUNS, percent);
    }
}

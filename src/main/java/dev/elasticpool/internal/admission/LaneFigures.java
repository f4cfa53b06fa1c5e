package dev.elasticpool.internal.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elasticpool.internal.stats.CallFigures;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Internal. The figures of one caller's calls to one method. */
public final class LaneFigures {
    private static final String UNNAMED = "(unnamed)";

    public final MethodShare method;

    /** Printable, of bounded length, and never empty. */
    public final String caller;

    public final CallFigures figures;

    LaneFigures(MethodShare method, String callerName, CallFigures figures) {
        this.method = method;
        this.figures = figures;
        // Half a surrogate pair has no encoding, so two names could differ here and not in a scrape.
        caller = callerName.isEmpty() ? UNNAMED : new String(callerName.getBytes(UTF_8), UTF_8);
    }

    /** The sum of each caller's lanes, worst first. */
    public static Map<String, CallFigures> byCaller(List<LaneFigures> lanes) {
        Map<String, CallFigures> sums = new TreeMap<>();
        lanes.forEach(lane -> sums.merge(lane.caller, lane.figures, CallFigures::plus));
        Map<String, CallFigures> sorted = new LinkedHashMap<>();
        sums.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(CallFigures.WORST_FIRST))
                .forEachOrdered(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(sorted);
    }
}

package dev.elasticpool.admin;

import dev.elasticpool.dubbo.Diagnosis;
import dev.elasticpool.dubbo.ManagedPool;
import dev.elasticpool.dubbo.MethodFigures;
import dev.elasticpool.dubbo.PoolSnapshot;
import dev.elasticpool.internal.calls.CallFigures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code threadpool calls} shows of a pool, as plain maps. {@link CallsTable} shows it to people. */
final class CallsView {
    private CallsView() {}

    static Map<String, Object> figures(ManagedPool pool) {
        PoolSnapshot now = pool.snapshot();
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("pool", pool.id);
        figures.putAll(figures(now));
        return figures;
    }

    static Map<String, Object> figures(PoolSnapshot now) {
        List<Object> rows = new ArrayList<>();
        for (MethodFigures method : now.methods) {
            method.callers.forEach((caller, calls) -> {
                if (calls.isActive()) {
                    rows.add(row(method, caller, calls, now.fairShare));
                }
            });
        }
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("summary", Diagnosis.of(now));
        figures.put("missing", whatIsMissing(now));
        figures.put("calls", rows);
        return figures;
    }

    static String whatIsMissing(PoolSnapshot now) {
        return now.fairShare
                ? ""
                : "Without fair-share, a call's method is known only once it runs. Waiting calls, rates and"
                        + " percentiles by method are missing.";
    }

    private static Map<String, Object> row(MethodFigures method, String caller, CallFigures calls, boolean fairShare) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("method", method.name);
        row.put("caller", caller);
        row.put("running", calls.running);
        row.put("oldestRunningMs", PoolView.millis(calls.oldestRunningNanos));
        if (fairShare) {
            row.put("waiting", calls.waiting);
            row.put("oldestWaitingMs", PoolView.millis(calls.oldestWaitingNanos));
            row.put("servedPerSecond", rounded(calls.servedRate()));
            row.put("shedPerSecond", rounded(calls.shedRate()));
            row.put("refusedPerSecond", rounded(calls.refusedRate()));
            row.put("queueWaitMs", PoolView.percentiles(calls::waitNanos));
            row.put("runTimeMs", PoolView.percentiles(calls::runNanos));
        }
        row.put("limit", method.limit);
        row.put("limitReason", method.limitReason);
        return row;
    }

    private static double rounded(double rate) {
        return Math.round(rate * 100) / 100.0;
    }
}

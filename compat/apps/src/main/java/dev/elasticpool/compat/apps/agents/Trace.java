package dev.elasticpool.compat.apps.agents;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** What the OpenTelemetry agent carries. A value is the name of the span that began the current trace. */
final class Trace implements Carried {
    private static final Map<String, String> NAMES = new ConcurrentHashMap<>();

    @Override
    @SuppressWarnings("try") // The scope is only there to be closed.
    public <T> T within(String value, Callable<T> step) throws Exception {
        Span span = GlobalOpenTelemetry.getTracer("compat")
                .spanBuilder(value)
                .setNoParent()
                .startSpan();
        NAMES.put(span.getSpanContext().getTraceId(), value);
        NAMES.put(span.getSpanContext().getSpanId(), value);
        try (Scope scope = span.makeCurrent()) {
            return step.call();
        } finally {
            span.end();
        }
    }

    @Override
    public String current() {
        Span span = Span.current();
        if (!span.getSpanContext().isValid()) {
            return "none";
        }
        String trace = NAMES.getOrDefault(span.getSpanContext().getTraceId(), "an unknown trace");
        return NAMES.containsKey(span.getSpanContext().getSpanId()) ? trace : "a span under " + trace;
    }
}

package dev.elasticpool.internal.limit;

import java.util.concurrent.TimeUnit;

/** Internal. The pool's own limit while each of its methods has one: none. */
public final class OpenRule implements SizingRule {
    @Override
    public long intervalNanos() {
        return TimeUnit.SECONDS.toNanos(1);
    }

    @Override
    public void accept(Sample sample) {}

    @Override
    public int limit() {
        return Integer.MAX_VALUE;
    }

    @Override
    public String reason() {
        return "the maximum: each method has a limit of its own";
    }

    @Override
    public boolean isAtRest(Sample idle) {
        return true;
    }
}

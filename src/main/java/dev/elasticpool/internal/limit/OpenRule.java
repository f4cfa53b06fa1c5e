package dev.elasticpool.internal.limit;

import java.util.concurrent.TimeUnit;

/** Internal. Leaves the pool itself with no limit. */
public final class OpenRule extends SizingRule {
    public static final OpenRule BY_METHOD = new OpenRule("the maximum: each method has a limit of its own");
    public static final OpenRule UNPROTECTED = new OpenRule("the maximum: protection is not on");

    private OpenRule(String reason) {
        super(TimeUnit.SECONDS.toNanos(1), Integer.MAX_VALUE, reason);
    }

    @Override
    public void accept(Sample sample) {}

    @Override
    public boolean isAtRest(Sample idle) {
        return true;
    }
}

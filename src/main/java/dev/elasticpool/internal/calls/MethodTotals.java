package dev.elasticpool.internal.calls;

import java.util.concurrent.atomic.LongAdder;

/** Internal. What has become of one method's calls, with fair shares or without. Any thread may add to it. */
public final class MethodTotals {
    public final LongAdder served = new LongAdder();
    public final LongAdder shed = new LongAdder();
    public final LongAdder refused = new LongAdder();

    /** The time for which its served calls held a thread. */
    public final LongAdder busyNanos = new LongAdder();
}

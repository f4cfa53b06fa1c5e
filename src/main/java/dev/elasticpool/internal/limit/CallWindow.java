package dev.elasticpool.internal.limit;

/** The calls of one method that have finished since its limit was last looked at. */
final class CallWindow {
    /** A window closes with this many calls, or after a run time or a quarter of the timeout. */
    private static final int ENOUGH_CALLS = 8;

    private int calls;
    private int lateCalls;
    private int overruns;
    private double runNanos;
    private double cappedRunNanos;
    private double squares;
    private double inFlight;
    private long openedAt;

    void add(long ranNanos, boolean late, int inFlightAtStart, double timeoutNanos, long now) {
        if (calls++ == 0) {
            openedAt = now;
        }
        lateCalls += late ? 1 : 0;
        overruns += (double) ranNanos > timeoutNanos ? 1 : 0;
        runNanos += (double) ranNanos;
        double capped = Math.min((double) ranNanos, timeoutNanos);
        cappedRunNanos += capped;
        squares += capped * capped;
        inFlight += inFlightAtStart;
    }

    boolean isComplete(double timeoutNanos, long now) {
        return calls >= ENOUGH_CALLS
                || (calls > 0 && (double) (now - openedAt) >= Math.min(runNanos / calls, timeoutNanos / 4));
    }

    /** A few very slow calls are a tail and not a queue, so they count as no more than the timeout. */
    double meanRunNanos() {
        return (2 * overruns > Math.max(calls, ENOUGH_CALLS / 2) ? runNanos : cappedRunNanos) / calls;
    }

    /** The standard error of that mean. */
    double noiseNanos() {
        double variance = calls < 2 ? 0 : (squares - cappedRunNanos * cappedRunNanos / calls) / (calls - 1);
        return Math.sqrt(Math.max(0, variance) / calls);
    }

    /** How many were in flight as each started, itself included. */
    double meanInFlight() {
        return inFlight / calls;
    }

    /** How many calls would finish in a time, at the rate that these did. */
    double callsIn(double nanos, long now) {
        return calls * nanos / (double) Math.max(1, now - openedAt);
    }

    boolean hasLateCalls() {
        return lateCalls > 0;
    }
}

package dev.elasticpool.bench.rpc;

import java.util.regex.Pattern;

/** How a call ended, as its caller saw it. */
enum Outcome {
    SERVED,
    SHED,
    REFUSED,
    TIMED_OUT,
    /** Any other error, such as a reset stream or a lost connection. */
    FAILED;

    /** The words of a full pool, of {@code executes} and Netflix's limiter, and of Sentinel. */
    private static final Pattern REFUSAL = Pattern.compile("EXHAUSTED|is exhausted| limited\\.|SentinelBlockException");

    /** Whatever comes after the timeout is too late, even a result. */
    static Outcome of(Throwable failure, boolean inTime) {
        if (!inTime) {
            return TIMED_OUT;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (message.contains("Call shed:")) {
                return SHED;
            }
            if (REFUSAL.matcher(message).find()) {
                return REFUSED;
            }
        }
        return failure == null ? SERVED : FAILED;
    }
}

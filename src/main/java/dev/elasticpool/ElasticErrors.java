package dev.elasticpool;

import dev.elasticpool.dubbo.consumer.Attempts;

/** For consumers that have this jar: what a failed Dubbo call's error means. */
public final class ElasticErrors {
    private ElasticErrors() {}

    /**
     * Returns whether the call that threw this error was turned away before its handler ran, on every attempt that Dubbo
     * made. It is then safe to send again, whatever the method does.
     *
     * <p>It is false in doubt: after a timeout, and for an error that a handler passed on from a call of its own. The
     * error may be wrapped, as it is by a future.
     */
    public static boolean wasNotRun(Throwable error) {
        return Attempts.noneRan(error);
    }
}

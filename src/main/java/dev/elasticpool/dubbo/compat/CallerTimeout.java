package dev.elasticpool.dubbo.compat;

import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.remoting.exchange.Request;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.protocol.dubbo.DecodeableRpcInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Finds how long a caller will wait, which each protocol and release says in its own way, and some say
 * wrongly. In doubt a call has no timeout, and so is never dropped once it has been accepted.
 */
public final class CallerTimeout {
    private static final String TIMEOUT = "timeout";

    /** More calls than a consumer that counts from zero makes in a lifetime: 100,000 a second for 35 years. */
    private static final long MOST_COUNTED_IDS = 1L << 47;

    private static final int DUBBOS_DEFAULT_MILLIS = 1000;

    private CallerTimeout() {}

    /** What a Dubbo consumer that sets no timeout uses, in nanoseconds. Any caller may have set another. */
    public static long published(URL provider, String method) {
        int millis = provider.getMethodParameter(method, TIMEOUT, DUBBOS_DEFAULT_MILLIS);
        return TimeUnit.MILLISECONDS.toNanos(millis > 0 ? millis : DUBBOS_DEFAULT_MILLIS);
    }

    /** Takes the time that a call has waited off its countdown, if it has one. Dubbo starts that only in a filter. */
    public static void countDown(Invocation call, long waitedNanos) {
        long waited = TimeUnit.NANOSECONDS.toMillis(waitedNanos);
        long left = waited == 0 ? 0 : asLong(countdown(call));
        if (left > 0) {
            String key = call.getObjectAttachment("_TO") == null ? "_to" : "_TO";
            call.setObjectAttachment(key, String.valueOf(Math.max(1, left - waited)));
        }
    }

    /** Returns nanoseconds, or 0 if the caller sent no timeout. */
    public static long of(Invocation call) {
        long millis;
        if (call instanceof DecodeableRpcInvocation) {
            millis = least(onDubboProtocol(call), call.getObjectAttachment("_TO"));
        } else if (DubboRelease.HAS_HTTP_LAYER) {
            // Triple has parsed grpc-timeout or tri-service-timeout. Any other header is the application's own.
            millis = asLong(call.get(TIMEOUT));
            millis = millis > 0 ? least(millis, countdown(call)) : 0;
        } else {
            // Before 3.3 only the attachment reaches a provider, and only a Dubbo consumer, which has a name, means it.
            boolean named = call.getObjectAttachment("remote.application") != null;
            millis = named ? least(asLong(call.getObjectAttachment(TIMEOUT)), countdown(call)) : 0;
        }
        return TimeUnit.MILLISECONDS.toNanos(Math.max(0, millis));
    }

    /**
     * Consumers on 2.6 to 2.7.6 send their interface's timeout, even for a method that has a longer one, and no
     * consumer sends its release. They send text, and count their requests from zero. Those on 3.x either send a
     * number, or start counting at random; the few that do neither pass for old. This can go with those consumers.
     */
    private static long onDubboProtocol(Invocation call) {
        Object timeout = call.getObjectAttachment(TIMEOUT);
        if (timeout instanceof String) {
            Request request = RequestFrame.of(call);
            if (request == null || (request.getId() >= 0 && request.getId() < MOST_COUNTED_IDS)) {
                return 0;
            }
        }
        return asLong(timeout);
    }

    private static @Nullable Object countdown(Invocation call) {
        Object left = call.getObjectAttachment("_TO");
        return left == null ? call.getObjectAttachment("_to") : left;
    }

    private static long least(long millis, @Nullable Object countdown) {
        long left = asLong(countdown);
        return left > 0 && (millis <= 0 || left < millis) ? left : millis;
    }

    static long asLong(@Nullable Object value) {
        if (value instanceof Number) {
            return ((Number) value).longValue();
        }
        try {
            return value == null ? 0 : Long.parseLong(value.toString().trim());
        } catch (NumberFormatException unreadable) {
            return 0;
        }
    }
}

package dev.elasticpool.dubbo.compat;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.apache.dubbo.remoting.exchange.Request;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.protocol.dubbo.DecodeableRpcInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Reads the frame that carried a call on the dubbo protocol. No release has a public way to it, and it alone
 * tells a one-way call from the rest. This can go when {@code Invocation} does.
 */
public final class RequestFrame {
    private static final @Nullable Field REQUEST = Arrays.stream(DecodeableRpcInvocation.class.getDeclaredFields())
            .filter(field -> field.getType() == Request.class)
            .peek(field -> field.setAccessible(true))
            .findFirst()
            .orElse(null);

    private RequestFrame() {}

    /** In doubt, a call is one-way, and so must run. */
    public static boolean isOneWay(Invocation call) {
        if (!(call instanceof DecodeableRpcInvocation)) {
            return false;
        }
        Request request = of(call);
        return request == null || !request.isTwoWay();
    }

    static @Nullable Request of(Invocation call) {
        try {
            return REQUEST == null ? null : (Request) REQUEST.get(call);
        } catch (IllegalAccessException hidden) {
            return null;
        }
    }
}

package dev.elasticpool.dubbo.compat;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.RpcContext;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Tells whether a Triple caller has cancelled its call. Up to 3.2 the cancellation context says so. On 3.3 all
 * the unary calls of an I/O thread share one context, so we ask the Netty channel of the call's stream, to which Dubbo
 * has no public way. This can go when each call has a context again.
 */
public final class TripleCancellation {
    /** The field by which an HTTP request, or one of Dubbo's channels, leads to the next channel. */
    private static final ClassValue<Optional<Field>> CHANNEL = new ClassValue<Optional<Field>>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            Class<?> parent = type.getSuperclass();
            Optional<Field> inherited = parent == null ? Optional.empty() : get(parent);
            return inherited.isPresent()
                    ? inherited
                    : Arrays.stream(type.getDeclaredFields())
                            .filter(field -> field.getType().getSimpleName().endsWith("Channel"))
                            .peek(field -> field.setAccessible(true))
                            .findFirst();
        }
    };

    private static final ClassValue<Optional<Method>> IS_OPEN = new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> nettyInterface) {
            return Arrays.stream(nettyInterface.getMethods())
                    .filter(method -> method.getName().equals("isOpen"))
                    .findFirst();
        }
    };

    private TripleCancellation() {}

    /** To be called on the thread that decoded the call. Returns null where there is no way to tell. */
    public static @Nullable BooleanSupplier of(Invocation call) {
        if (!DubboRelease.HAS_MODELS) {
            return null;
        }
        if (!DubboRelease.HAS_HTTP_LAYER) {
            return RpcContext.getCancellationContext()::isCancelled;
        }
        Object request = Triple.requestOf(call);
        return () -> isClosed(request);
    }

    private static boolean isClosed(@Nullable Object holder) {
        try {
            Field field = holder == null ? null : CHANNEL.get(holder.getClass()).orElse(null);
            if (field == null) {
                return false;
            }
            Object channel = field.get(holder);
            Method isOpen = IS_OPEN.get(field.getType()).orElse(null);
            return isOpen == null ? isClosed(channel) : Boolean.FALSE.equals(isOpen.invoke(channel));
        } catch (ReflectiveOperationException | RuntimeException hidden) {
            return false;
        }
    }
}

package dev.elasticpool.dubbo.compat;

import java.lang.reflect.Field;
import org.apache.dubbo.common.threadlocal.InternalThread;
import org.apache.dubbo.common.threadlocal.InternalThreadLocalMap;
import org.jspecify.annotations.Nullable;

/**
 * Internal. What Dubbo has set on a thread before a call's first filter: the class loader, and in its own thread-locals
 * the remote address and application, the HTTP request and Triple's cancellation context. No release has a public way to
 * copy them all, so the map that holds them moves whole.
 */
public final class CallContext {
    private final @Nullable ClassLoader loader;
    private final @Nullable InternalThreadLocalMap locals;

    private CallContext(@Nullable ClassLoader loader, @Nullable InternalThreadLocalMap locals) {
        this.loader = loader;
        this.locals = locals;
    }

    /** Takes the context off the calling thread. */
    public static CallContext take() {
        CallContext context =
                new CallContext(Thread.currentThread().getContextClassLoader(), InternalThreadLocalMap.getIfSet());
        InternalThreadLocalMap.remove();
        return context;
    }

    /** Puts this context on the calling thread, in place of whatever it has. */
    public void install() {
        Thread thread = Thread.currentThread();
        thread.setContextClassLoader(loader);
        if (thread instanceof InternalThread) {
            ((InternalThread) thread).setThreadLocalMap(locals);
        } else {
            OtherThreads.MAPS.set(locals);
        }
    }

    /** Where Dubbo keeps the maps of virtual threads, and of a user's own. Its setter is missing up to 3.0.0. */
    private static final class OtherThreads {
        static final ThreadLocal<@Nullable InternalThreadLocalMap> MAPS = find();

        @SuppressWarnings("unchecked")
        private static ThreadLocal<@Nullable InternalThreadLocalMap> find() {
            try {
                Field field = InternalThreadLocalMap.class.getDeclaredField("slowThreadLocalMap");
                field.setAccessible(true);
                return (ThreadLocal<@Nullable InternalThreadLocalMap>) field.get(null);
            } catch (ReflectiveOperationException changed) {
                throw new LinkageError("This Dubbo keeps its thread-locals in an unknown place", changed);
            }
        }
    }
}

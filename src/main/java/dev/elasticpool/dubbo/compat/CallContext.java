package dev.elasticpool.dubbo.compat;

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
            InternalThreadLocalMap.set(locals); // Not on 2.7, where all workers are InternalThreads.
        }
    }
}

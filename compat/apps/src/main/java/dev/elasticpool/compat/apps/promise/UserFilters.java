package dev.elasticpool.compat.apps.promise;

import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

/** Filters that keep a call's order in a thread-local, as those for logging and security do. */
public final class UserFilters {
    /** The service parameter that turns them on. */
    static final String KEY = "user-filters";

    static final ThreadLocal<String> EARLY = new ThreadLocal<>();
    static final ThreadLocal<String> LATE = new ThreadLocal<>();

    private UserFilters() {}

    private static Result within(ThreadLocal<String> local, Invoker<?> invoker, Invocation invocation) {
        String stale = local.get();
        local.set(invocation.getAttachment("order") + (stale == null ? "" : " on top of " + stale));
        try {
            return invoker.invoke(invocation);
        } finally {
            local.remove();
        }
    }

    /** Comes before nearly every other filter. */
    @Activate(group = "provider", value = KEY, order = -1_000_000)
    public static final class Early implements Filter {
        @Override
        public Result invoke(Invoker<?> invoker, Invocation invocation) {
            return within(EARLY, invoker, invocation);
        }
    }

    /** Has the default order. */
    @Activate(group = "provider", value = KEY)
    public static final class Late implements Filter {
        @Override
        public Result invoke(Invoker<?> invoker, Invocation invocation) {
            return within(LATE, invoker, invocation);
        }
    }

    /** Hands a reply's attachments to the caller, which Dubbo 2.7 does not do for a direct URL. */
    public static final class Replies implements Filter {
        @Override
        public Result invoke(Invoker<?> invoker, Invocation invocation) {
            Result result = invoker.invoke(invocation);
            if (invocation.getMethodName().equals("context")) {
                ShopService.reply().setAttachments(result.getAttachments());
            }
            return result;
        }
    }

    /** Expects to hear a synchronous reply on the thread that it began on. Dubbo 2.7 cannot load it, and skips it. */
    @Activate(group = "provider", value = KEY, order = -999_999)
    public static final class Listening implements Filter, Filter.Listener {
        private static final ThreadLocal<String> BEGUN = new ThreadLocal<>();

        @Override
        public Result invoke(Invoker<?> invoker, Invocation invocation) {
            BEGUN.set(invocation.getAttachment("order"));
            return invoker.invoke(invocation);
        }

        @Override
        public void onResponse(Result result, Invoker<?> invoker, Invocation invocation) {
            result.setAttachment("heard", String.valueOf(BEGUN.get()));
            BEGUN.remove();
        }

        @Override
        public void onError(Throwable failure, Invoker<?> invoker, Invocation invocation) {
            BEGUN.remove();
        }
    }
}

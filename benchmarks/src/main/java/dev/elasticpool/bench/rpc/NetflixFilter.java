package dev.elasticpool.bench.rpc;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.AbstractPartitionedLimiter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;

/**
 * Puts one of Netflix's concurrency limiters before a port. A call counts until its answer is ready, and one that
 * outlasts its timeout is reported as dropped.
 *
 * <ul>
 *   <li>{@code netflix=vegas} or {@code gradient2}: the limit, with the library's defaults
 *   <li>{@code netflix-most=COUNT}: where Vegas starts, and the most that it may reach
 *   <li>{@code netflix-shares=PERCENT,...}: a partition for each flow, with that share of the limit guaranteed
 * </ul>
 */
@Activate(group = "provider", value = "netflix")
public final class NetflixFilter implements Filter {
    private final Map<Integer, Limiter<Invocation>> limiters = new ConcurrentHashMap<>();

    private static final class Builder extends AbstractPartitionedLimiter.Builder<Builder, Invocation> {
        @Override
        protected Builder self() {
            return this;
        }
    }

    @Override
    public Result invoke(Invoker<?> invoker, Invocation call) {
        URL url = invoker.getUrl();
        Limiter.Listener slot = limiters.computeIfAbsent(url.getPort(), port -> limiter(url))
                .acquire(call)
                .orElseThrow(() -> new RpcException(RpcException.LIMIT_EXCEEDED_EXCEPTION, "Concurrency is limited."));
        long deadline = System.nanoTime() + timeoutMillis(call) * 1_000_000;
        try {
            return invoker.invoke(call).whenCompleteWithContext((result, failure) -> {
                if (System.nanoTime() - deadline > 0) {
                    slot.onDropped();
                } else if (failure == null && !result.hasException()) {
                    slot.onSuccess();
                } else {
                    slot.onIgnore();
                }
            });
        } catch (RuntimeException failure) {
            slot.onIgnore();
            throw failure;
        }
    }

    private static long timeoutMillis(Invocation call) {
        Object deadline = call.get("timeout"); // Triple's.
        Object timeout = deadline == null ? call.getObjectAttachment("timeout") : deadline;
        return timeout == null ? Integer.MAX_VALUE : Long.parseLong(timeout.toString());
    }

    private static Limiter<Invocation> limiter(URL url) {
        Builder builder = new Builder().limit(limit(url));
        String[] shares = url.getParameter("netflix-shares", new String[0]);
        for (int flow = 0; flow < shares.length; flow++) {
            builder.partition(Integer.toString(flow), Integer.parseInt(shares[flow]) / 100.0);
        }
        return builder.partitionResolver(call -> call.getArguments()[0].toString())
                .build();
    }

    private static Limit limit(URL url) {
        if (url.getParameter("netflix").equals("gradient2")) {
            return Gradient2Limit.newDefault();
        }
        int most = url.getParameter("netflix-most", 0);
        return most == 0
                ? VegasLimit.newDefault()
                : VegasLimit.newBuilder()
                        .initialLimit(most)
                        .maxConcurrency(most)
                        .build();
    }
}

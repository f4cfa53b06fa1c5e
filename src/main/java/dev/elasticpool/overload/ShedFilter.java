package dev.elasticpool.overload;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.CurrentTask;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

/**
 * Internal. Hands each remote call that runs on one of our pools to that pool's {@link Shedder}, and passes all others
 * on untouched. It comes after Dubbo's metrics filter, so shed calls are counted there, and before the costly ones.
 */
@Activate(group = "provider", order = -120000)
public final class ShedFilter implements Filter {
    @Override
    public Result invoke(Invoker<?> invoker, Invocation call) {
        CurrentTask task = CurrentTask.claim();
        if (task == null || "injvm".equals(invoker.getUrl().getProtocol())) {
            return invoker.invoke(call);
        }
        Shedder shedder = Shedder.of((ElasticExecutor) task.pool().executor());
        return shedder == null ? invoker.invoke(call) : shedder.invoke(task, invoker, call);
    }
}

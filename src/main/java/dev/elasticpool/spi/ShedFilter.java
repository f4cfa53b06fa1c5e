package dev.elasticpool.spi;

import dev.elasticpool.dubbo.call.Entrance;
import dev.elasticpool.dubbo.compat.DubboRelease;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

/**
 * Internal. Ends a call that has been shed or refused, and admits one that has missed our invoker. It comes after Dubbo's
 * metrics filter, so such calls are counted there, and before the costly ones.
 */
@Activate(group = "provider", order = -120000)
public final class ShedFilter implements Filter {
    @Override
    public Result invoke(Invoker<?> invoker, Invocation call) {
        return DubboRelease.IS_SUPPORTED ? Entrance.filter(invoker, call) : invoker.invoke(call);
    }
}

package dev.elasticpool.dubbo.call;

import dev.elasticpool.dubbo.compat.DubboModels;
import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.dubbo.compat.ForwardingInvoker;
import org.apache.dubbo.common.extension.ExtensionLoader;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.jspecify.annotations.Nullable;

/** Internal. Stands before the filters of one export of a service, and takes its calls to the {@link Entrance}. */
public final class AdmissionInvoker<T> extends ForwardingInvoker<T> {
    /** The name under which {@code ShedFilter} is an extension. */
    public static final String FILTER = "elastic-shed";

    private volatile @Nullable Boolean hasShedFilter;

    private AdmissionInvoker(Invoker<T> filters) {
        super(filters);
    }

    /** Before Dubbo 2.7.8 a wrapper may stand behind the filters, so there our filter admits the calls if it can. */
    public static <T> Invoker<T> before(Invoker<T> filters) {
        AdmissionInvoker<T> invoker = new AdmissionInvoker<>(filters);
        return DubboRelease.ORDERS_WRAPPERS || !invoker.hasShedFilter() ? invoker : filters;
    }

    @Override
    public Result invoke(Invocation call) {
        return Entrance.enter(next, call, this);
    }

    /** Whether {@code ShedFilter} is among this export's filters. A filter list, a rule or a shaded jar can drop it. */
    boolean hasShedFilter() {
        Boolean has = hasShedFilter;
        if (has == null) {
            ExtensionLoader<Filter> loader = DubboModels.extensions(getUrl(), Filter.class);
            has = loader.hasExtension(FILTER)
                    && loader.getActivateExtension(getUrl(), "service.filter", "provider")
                            .contains(loader.getExtension(FILTER));
            hasShedFilter = has;
        }
        return has;
    }
}

package dev.elasticpool.dubbo.compat;

import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.Invoker;

/** Internal. An invoker that stands in front of another, and differs from it only in {@link #invoke}. */
public abstract class ForwardingInvoker<T> implements Invoker<T> {
    protected final Invoker<T> next;

    protected ForwardingInvoker(Invoker<T> next) {
        this.next = next;
    }

    @Override
    public Class<T> getInterface() {
        return next.getInterface();
    }

    @Override
    public URL getUrl() {
        return next.getUrl();
    }

    @Override
    public boolean isAvailable() {
        return next.isAvailable();
    }

    @Override
    public void destroy() {
        next.destroy();
    }

    @Override
    public String toString() {
        return next.toString();
    }
}

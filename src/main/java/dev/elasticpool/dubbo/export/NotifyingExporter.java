package dev.elasticpool.dubbo.export;

import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invoker;

/** Tells us when a service goes. It also lets an export that was made without a rule stand for the one with it. */
final class NotifyingExporter<T> implements Exporter<T> {
    private final Exporter<?> exporter;
    private final Invoker<T> invoker;
    private final Runnable afterUnexport;

    NotifyingExporter(Exporter<?> exporter, Invoker<T> invoker, Runnable afterUnexport) {
        this.exporter = exporter;
        this.invoker = invoker;
        this.afterUnexport = afterUnexport;
    }

    /** The one that Dubbo asked to export, whose URL it compares with the next rule's. */
    @Override
    public Invoker<T> getInvoker() {
        return invoker;
    }

    @Override
    public void unexport() {
        try {
            exporter.unexport();
        } finally {
            afterUnexport.run();
        }
    }

    @Override
    public void register() {
        exporter.register();
    }

    @Override
    public void unregister() {
        exporter.unregister();
    }
}

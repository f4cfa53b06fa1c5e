package dev.elasticpool.admin;

import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invoker;

/**
 * Stands for a service's export under a rule, by way of an export made without that rule: because the rule is bad and
 * would have stopped start-up, or because Dubbo failed to export the service again.
 *
 * <p>Dubbo 3.3 cannot export a Triple service again if it has a group or a version: it routes the path to the new
 * invoker, and then throws because the path was taken. That would keep the rule from this service's pool and from every
 * service after it. The earlier export still holds the port, and still undoes the routing.
 */
final class KeptExporter<T> implements Exporter<T> {
    private final Exporter<?> earlier;
    private final Invoker<T> invoker;

    KeptExporter(Exporter<?> earlier, Invoker<T> invoker) {
        this.earlier = earlier;
        this.invoker = invoker;
    }

    static boolean mends(IllegalStateException failure) {
        return String.valueOf(failure.getMessage()).startsWith("Already exists an invoker");
    }

    /** The new one, whose URL Dubbo compares with the next rule's. */
    @Override
    public Invoker<T> getInvoker() {
        return invoker;
    }

    @Override
    public void unexport() {
        earlier.unexport();
    }

    @Override
    public void register() {
        earlier.register();
    }

    @Override
    public void unregister() {
        earlier.unregister();
    }
}

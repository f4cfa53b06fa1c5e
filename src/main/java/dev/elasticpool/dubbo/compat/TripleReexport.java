package dev.elasticpool.dubbo.compat;

import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Dubbo 3.3 cannot export a Triple service again if it has a group or a version: it routes the path to the new
 * invoker, and then throws because the path was taken. That would keep a rule from this service's pool, and from every
 * service after it. The earlier export still holds the port, and still undoes the routing, so it can stand in. This can
 * go when Triple's path resolver accepts a second export.
 */
public final class TripleReexport {
    private TripleReexport() {}

    /** Exports a service that {@code earlier} may have exported already. */
    public static Exporter<?> export(Protocol protocol, Invoker<?> invoker, @Nullable Exporter<?> earlier) {
        try {
            return protocol.export(invoker);
        } catch (IllegalStateException failure) {
            if (earlier == null || !String.valueOf(failure.getMessage()).startsWith("Already exists an invoker")) {
                throw failure;
            }
            return earlier;
        }
    }
}

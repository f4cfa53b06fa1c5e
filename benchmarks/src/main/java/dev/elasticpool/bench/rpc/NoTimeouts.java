package dev.elasticpool.bench.rpc;

import java.util.List;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProtocolServer;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.protocol.InvokerWrapper;

/**
 * Stands in for callers that send no timeout. For a service with {@code no-timeouts=true}, it takes the timeout off each
 * call before any filter or pool sees it.
 */
@Activate(order = 500)
public final class NoTimeouts implements Protocol {
    static final String KEY = "no-timeouts";

    private final Protocol protocol;

    public NoTimeouts(Protocol protocol) {
        this.protocol = protocol;
    }

    @Override
    public <T> Exporter<T> export(Invoker<T> invoker) {
        if (!invoker.getUrl().getParameter(KEY, false)) {
            return protocol.export(invoker);
        }
        return protocol.export(new InvokerWrapper<>(invoker, invoker.getUrl()) {
            @Override
            public Result invoke(Invocation call) {
                call.getObjectAttachments().remove("timeout");
                call.getAttributes().remove("timeout");
                return super.invoke(call);
            }
        });
    }

    @Override
    public <T> Invoker<T> refer(Class<T> type, URL url) {
        return protocol.refer(type, url);
    }

    @Override
    public int getDefaultPort() {
        return protocol.getDefaultPort();
    }

    @Override
    public List<ProtocolServer> getServers() {
        return protocol.getServers();
    }

    @Override
    public void destroy() {
        protocol.destroy();
    }
}

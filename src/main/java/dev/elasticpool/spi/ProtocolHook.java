package dev.elasticpool.spi;

import dev.elasticpool.dubbo.compat.DubboRelease;
import dev.elasticpool.dubbo.consumer.RefusalWatcher;
import dev.elasticpool.dubbo.export.ExportWatcher;
import java.util.List;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProtocolServer;

/**
 * Internal. Wraps every protocol. Its order puts it inside Dubbo's filter wrapper, so it is handed a provider's filters
 * ready-built, and stands behind a consumer's. It loads in every JVM that has the jar, so it must link on Dubbo 2.7.0.
 */
@Activate(order = 400)
public final class ProtocolHook implements Protocol {
    static {
        if (!DubboRelease.LETS_US_REPLACE_EAGER) {
            LoggerFactory.getLogger(ProtocolHook.class)
                    .warn("dubbo-elastic-threadpool is inert on this Dubbo"
                            + (DubboRelease.IS_SUPPORTED ? ", unless threadpool is aggressive or adaptive-core" : "")
                            + ": threadpool=eager gives Dubbo's own pool. Upgrade Dubbo to 2.7.8 or later.");
        }
    }

    private final Protocol protocol;

    public ProtocolHook(Protocol protocol) {
        this.protocol = protocol;
    }

    @Override
    public <T> Exporter<T> export(Invoker<T> invoker) {
        return DubboRelease.IS_SUPPORTED
                ? new ExportWatcher(Plugin.registry(invoker.getUrl()), protocol).export(invoker)
                : protocol.export(invoker);
    }

    @Override
    public <T> Invoker<T> refer(Class<T> type, URL url) {
        Invoker<T> invoker = protocol.refer(type, url);
        return DubboRelease.IS_SUPPORTED ? RefusalWatcher.around(invoker, url) : invoker;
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

package dev.elasticpool.admin;

import dev.elasticpool.config.DubboLine;
import dev.elasticpool.config.Settings;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.PoolKind;
import java.util.List;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProtocolServer;
import org.apache.dubbo.rpc.protocol.InvokerWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Wraps every protocol, to tell our pools of the services that they serve. A change of rules exports a
 * service again, so this sees every key, from any config centre, on any protocol.
 */
@Activate(order = 300)
public final class ExportWatcher implements Protocol {
    private static final Logger LOG = LoggerFactory.getLogger(ExportWatcher.class);

    /** Carries a service's configured URL from the registry's export to the real one inside it. */
    private static final ThreadLocal<@Nullable URL> CONFIGURED = new ThreadLocal<>();

    private final Protocol protocol;

    public ExportWatcher(Protocol protocol) {
        this.protocol = protocol;
    }

    @Override
    public <T> Exporter<T> export(Invoker<T> invoker) {
        URL url = invoker.getUrl();
        URL configured = DubboLine.configuredUrl(url);
        if (configured != null) {
            CONFIGURED.set(configured);
            try {
                return protocol.export(invoker);
            } finally {
                CONFIGURED.remove();
            }
        }
        return opensPort(url) ? exportOnPort(invoker) : protocol.export(invoker);
    }

    /** Neither an injvm service nor a consumer's callback has a port. */
    static boolean opensPort(URL url) {
        return !"injvm".equals(url.getProtocol()) && url.getParameter("isserver", true) && !Pools.isConsumer(url);
    }

    private <T> Exporter<T> exportOnPort(Invoker<T> invoker) {
        URL url = invoker.getUrl();
        Export export = new Export(invoker.getInterface(), configuredUrl(url), url);
        Object own = Export.ownExecutor(url);
        PoolKind kind = own == null ? export.kind() : null;
        if (own instanceof ElasticExecutor) {
            Pools.adopt((ElasticExecutor) own, export);
        }
        if (own == null && CONFIGURED.get() != null) {
            try {
                export.checkRulesForBuilding();
            } catch (IllegalArgumentException bad) {
                LOG.error("The pool of port " + url.getPort() + " ignored a change by a rule: " + bad.getMessage());
                return new KeptExporter<>(
                        exportOnPort(new InvokerWrapper<>(invoker, export.withoutPoolRules())), invoker);
            }
        }
        if (kind != null && !export.ruleNamesPool()) {
            Settings.check(kind, export.configured); // Before the port opens.
        }
        Exporter<T> exporter = Pools.during(export, () -> exportOrKeep(invoker));
        if (export.isInternal()) {
            return exporter;
        }
        ManagedPool pool = Pools.serving(url);
        if (pool != null) {
            pool.exporters.putIfAbsent(export.serviceKey(), exporter);
            pool.exported(export);
        } else if (kind != null) {
            LOG.warn("The pool settings of service " + export.serviceName() + " (threadpool=" + kind.label()
                    + ") are not in force. Port " + url.getPort() + " is served by a pool of another kind: a port has"
                    + " one pool, set up by the first service on it.");
        }
        warnIfNameLeaks(export);
        return exporter;
    }

    private <T> Exporter<T> exportOrKeep(Invoker<T> invoker) {
        try {
            return protocol.export(invoker);
        } catch (IllegalStateException failure) {
            ManagedPool pool = Pools.serving(invoker.getUrl());
            Exporter<?> earlier =
                    pool == null ? null : pool.exporters.get(invoker.getUrl().getServiceKey());
            // Inside a registry's export it is no change of rules, but a second service that claims the same path.
            if (earlier == null || CONFIGURED.get() != null || !KeptExporter.mends(failure)) {
                throw failure;
            }
            return new KeptExporter<>(earlier, invoker);
        }
    }

    private static URL configuredUrl(URL url) {
        URL configured = CONFIGURED.get();
        if (configured == null || !configured.getServiceKey().equals(url.getServiceKey())) {
            ManagedPool pool = Pools.serving(url);
            configured = pool == null ? null : pool.configuredUrl(url);
        }
        return configured == null ? url : configured;
    }

    private static void warnIfNameLeaks(Export export) {
        boolean unknownToDubbo =
                export.poolName().equals("stock-eager") || (export.kind() != null && export.kind() != PoolKind.EAGER);
        if (DubboLine.PUBLISHES_POOL_NAME && unknownToDubbo && CONFIGURED.get() != null) {
            LOG.warn("This Dubbo, like all before 3.2.11, publishes threadpool=" + export.poolName() + " of service "
                    + export.serviceName() + " to the registry. A consumer without dubbo-elastic-threadpool can fail"
                    + " with \"No such extension\". Set dubbo.consumer.threadpool=cached on such consumers, or use"
                    + " threadpool=eager here, or upgrade Dubbo here.");
        }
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

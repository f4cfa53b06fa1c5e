package dev.elasticpool.compat.apps.virtual;

import dev.elasticpool.compat.apps.Direct;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;

/** A {@link Desk} on a port that sheds, and that port's MBean. */
final class DeskPort {
    private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

    /** A reference that waits as long as it takes. */
    final Desk desk;

    private final ProtocolConfig protocol;
    private final ObjectName bean;

    DeskPort(String protocolName, String settings) throws JMException {
        protocol = Direct.protocol(protocolName, "shed-late=true," + settings);
        Direct.service(Desk.class, protocol.getId(), new DeskService(), protocol)
                .export();
        bean = new ObjectName("dev.elasticpool:type=ThreadPool,name=" + protocol.getPort());
        desk = Direct.reference(Desk.class, protocol.getId(), protocol).get();
    }

    Desk withTimeout(int millis) {
        ReferenceConfig<Desk> reference = Direct.reference(Desk.class, protocol.getId(), protocol);
        reference.setTimeout(millis);
        return reference.get();
    }

    long number(String attribute) throws JMException {
        return ((Number) SERVER.getAttribute(bean, attribute)).longValue();
    }

    String ask(String operation) throws JMException {
        return (String) SERVER.invoke(bean, operation, null, null);
    }

    String set(String settings) throws JMException {
        return (String) SERVER.invoke(bean, "set", new Object[] {settings}, new String[] {String.class.getName()});
    }
}

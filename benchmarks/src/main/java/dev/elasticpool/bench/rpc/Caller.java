package dev.elasticpool.bench.rpc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcContext;

/** A Dubbo consumer that makes the calls of one flow. */
final class Caller implements AutoCloseable {
    /** One service, on a port of each of its providers. Services of one interface need distinct groups. */
    record Address(String protocol, String group, List<Integer> ports) {}

    /** With {@code counted}, the consumer runs Dubbo's {@code active-limit} filter, whose counts some balancers read. */
    record Routing(String balancer, boolean counted, int retries) {
        static final Routing DIRECT = new Routing("random", false, 0);
    }

    /** Dubbo retries only a call that waits for its answer, so each of those needs a thread. */
    private static final Executor WAITERS = Executors.newCachedThreadPool();

    private final ReferenceConfig<Work> reference;
    private final Address address;
    private final Flow flow;
    private final boolean waits;
    private final Method method;
    private final Work work;

    Caller(Address address, Flow flow, Routing routing) {
        this(address, flow, routing, flow.application(), flow.method(), routing.retries() > 0);
    }

    /** For a handler's call to its own port. */
    static Caller nested(Address self, Flow flow) {
        return new Caller(self, flow, Routing.DIRECT, Loopback.PROVIDER, "inner", true);
    }

    private Caller(Address address, Flow flow, Routing routing, String application, String name, boolean waits) {
        this.address = address;
        this.flow = flow;
        this.waits = waits;
        method = List.of(Work.class.getMethods()).stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        reference = new ReferenceConfig<>(Loopback.application(application));
        reference.setInterface(Work.class);
        reference.setGroup(address.group());
        reference.setVersion(address.group());
        reference.setUrl(address.ports().stream()
                .map(port ->
                        address.protocol() + "://[" + Loopback.HOST + "]:" + port + "?connect.timeout=30000&warmup=0")
                .collect(Collectors.joining(";")));
        reference.setScope("remote");
        reference.setTimeout(flow.timeoutMillis());
        reference.setRetries(routing.retries());
        reference.setLoadbalance(routing.balancer());
        reference.setFilter(routing.counted() ? "active-limit" : null);
        reference.setAsync(!waits && method.getReturnType() != CompletableFuture.class);
        work = reference.get();
    }

    CompletableFuture<?> call() {
        if (waits) {
            return CompletableFuture.supplyAsync(this::callAndWait, WAITERS);
        }
        try {
            return invoke() instanceof CompletableFuture<?> future
                    ? future
                    : RpcContext.getServiceContext().getCompletableFuture();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    Object callAndWait() {
        Object result = invoke();
        return result instanceof CompletableFuture<?> future ? future.join() : result;
    }

    private Object invoke() {
        if (!flow.priority().isEmpty()) {
            RpcContext.getClientAttachment().setAttachment("call-priority", flow.priority());
        }
        try {
            return method.invoke(work, flow.index());
        } catch (InvocationTargetException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        } catch (IllegalAccessException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @SuppressWarnings("deprecation") // Dubbo has no other view of a reference's connection.
    boolean isConnected() {
        return reference.getInvoker().isAvailable();
    }

    /** Returns the port of the first provider. */
    int port() {
        return address.ports().get(0);
    }

    String group() {
        return address.group();
    }

    int timeoutMillis() {
        return flow.timeoutMillis();
    }

    @Override
    public void close() {
        reference.destroy();
    }
}

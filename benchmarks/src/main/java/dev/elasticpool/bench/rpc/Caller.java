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
final class Caller implements Sender, AutoCloseable {
    /** One service, on a port of each of its providers. Services of one interface need distinct groups. */
    record Address(String protocol, String group, List<Integer> ports) {
        Address inGroup(String other) {
            return new Address(protocol, other, ports);
        }

        /** Of the copy of the service that has a flow's method. */
        Address of(Flow flow) {
            return flow.service() == 0 ? this : inGroup(group + "-" + flow.service());
        }
    }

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
        this(address, flow, routing, routing.retries() > 0);
    }

    /** For a handler's calls. */
    static Caller waiting(Address address, Flow flow, Routing routing) {
        return new Caller(address, flow, routing, true);
    }

    private Caller(Address address, Flow flow, Routing routing, boolean waits) {
        this.address = address;
        this.flow = flow;
        this.waits = waits;
        method = List.of(Work.class.getMethods()).stream()
                .filter(candidate -> candidate.getName().equals(flow.method()))
                .findFirst()
                .orElseThrow();
        reference = new ReferenceConfig<>(Loopback.application(flow.application()));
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

    @Override
    public CompletableFuture<?> call() {
        return call(flow.index());
    }

    CompletableFuture<?> call(int argument) {
        if (waits) {
            return CompletableFuture.supplyAsync(() -> callAndWait(argument), WAITERS);
        }
        try {
            return invoke(argument) instanceof CompletableFuture<?> future
                    ? future
                    : RpcContext.getServiceContext().getCompletableFuture();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    Object callAndWait(int argument) {
        Object result = invoke(argument);
        return result instanceof CompletableFuture<?> future ? future.join() : result;
    }

    private Object invoke(int argument) {
        if (!flow.priority().isEmpty()) {
            RpcContext.getClientAttachment().setAttachment("call-priority", flow.priority());
        }
        try {
            return method.invoke(work, argument);
        } catch (InvocationTargetException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        } catch (IllegalAccessException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @SuppressWarnings("deprecation") // Dubbo has no other view of a reference's connection.
    @Override
    public boolean isConnected() {
        return reference.getInvoker().isAvailable();
    }

    /** Returns the port of the first provider. */
    int port() {
        return address.ports().get(0);
    }

    String group() {
        return address.group();
    }

    @Override
    public int timeoutMillis() {
        return flow.timeoutMillis();
    }

    @Override
    public void close() {
        reference.destroy();
    }
}

package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Crowd;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.dubbo.common.Version;
import org.apache.dubbo.rpc.AsyncContext;
import org.apache.dubbo.rpc.RpcContext;

/** The one implementation of {@link Shop}. */
@SuppressWarnings("deprecation") // Dubbo 2.7 has only RpcContext.getContext().
public final class ShopService implements Shop {
    final BlockingQueue<String> notes = new LinkedBlockingQueue<>();

    /** The calls that ran beside a crowd's holders, and so did not wait. */
    final AtomicInteger overtakers = new AtomicInteger();

    private final String name;

    ShopService(String name) {
        this.name = name;
    }

    /** Returns the reply's attachments. The method's return type differs between Dubbo lines. */
    static RpcContext reply() {
        try {
            return (RpcContext) RpcContext.class.getMethod("getServerContext").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String price(int item) {
        return "number " + item;
    }

    @Override
    public String price(String item) {
        return "text " + item;
    }

    @Override
    public String nothing() {
        return null;
    }

    @Override
    public void note(String text) {
        notes.add(text);
    }

    @Override
    public void noteOneWay(String text) {
        notes.add(text);
    }

    @Override
    public CompletableFuture<String> later(String text) {
        return CompletableFuture.supplyAsync(() -> text);
    }

    @Override
    public CompletableFuture<String> failLater() {
        CompletableFuture<String> reply = new CompletableFuture<>();
        Runnable fail = () -> reply.completeExceptionally(new IllegalStateException("closed"));
        if (Version.getVersion().startsWith("3.1.")) {
            // Its Triple loses a failure that comes after the return, so the outcome would depend on a race.
            fail.run();
        } else {
            new Thread(fail).start();
        }
        return reply;
    }

    @Override
    public String laterByContext(String text) {
        AsyncContext context = RpcContext.startAsync();
        new Thread(() -> {
                    context.signalContextSwitch();
                    context.write(text + " for " + RpcContext.getContext().getAttachment("order"));
                })
                .start();
        return null;
    }

    @Override
    public String declared() throws SoldOut {
        throw new SoldOut("no tea");
    }

    @Override
    public String undeclared() {
        throw new IllegalArgumentException("no such item");
    }

    @Override
    public String context(boolean hold) {
        if (hold) {
            Crowd.hold();
        } else if (Crowd.holding()) {
            overtakers.incrementAndGet();
        }
        RpcContext call = RpcContext.getContext();
        String order = call.getAttachment("order");
        reply().setAttachment("receipt", "for-" + order);
        InetSocketAddress caller = call.getRemoteAddress();
        Thread thread = Thread.currentThread();
        return "order=" + order
                + " early=" + UserFilters.EARLY.get()
                + " late=" + UserFilters.LATE.get()
                + " method=" + call.getMethodName()
                + " loopback="
                + (caller != null
                        && new InetSocketAddress(caller.getHostString(), 0)
                                .getAddress()
                                .isLoopbackAddress())
                + " application=" + call.getRemoteApplicationName()
                + " ownLoader=" + (thread.getContextClassLoader() == Shop.class.getClassLoader())
                + " interrupted=" + thread.isInterrupted();
    }
}

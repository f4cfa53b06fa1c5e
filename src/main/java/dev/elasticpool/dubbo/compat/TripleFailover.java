package dev.elasticpool.dubbo.compat;

import java.util.Locale;
import java.util.Objects;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.InvokeMode;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.RpcInvocation;
import org.apache.dubbo.rpc.StatusRpcException;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Makes a Triple consumer retry a call that a provider did not run. On every release so far, Triple's invoker
 * returns each reply as a result, and {@code failover} retries only what is thrown. This can go when it throws
 * UNAVAILABLE itself.
 *
 * <p>A handler that ran can pass on the error of a call of its own, and must not be run again for that. So the provider
 * ends its error with a receipt that names the call and its caller. A consumer accepts only a receipt for its own call,
 * and takes every receipt off, so that none travels further.
 */
public final class TripleFailover<T> extends ForwardingInvoker<T> {
    private static final String RECEIPT_START = " [Not run: ";

    private TripleFailover(Invoker<T> next) {
        super(next);
    }

    /** For the consumer side. */
    public static <T> Invoker<T> around(Invoker<T> invoker, URL url) {
        return Triple.serves(url) ? new TripleFailover<>(invoker) : invoker;
    }

    /** For the provider to end its error with. */
    public static String receipt(String path, Invocation call) {
        // Triple ignores the case of a method's first letter, and the default version.
        String method = MethodName.of(call).toLowerCase(Locale.ROOT);
        String caller = String.valueOf(call.getObjectAttachment("remote.application"));
        return RECEIPT_START + Integer.toHexString(Objects.hash(path, method, caller)) + "]";
    }

    @Override
    public Result invoke(Invocation call) {
        Result result = next.invoke(call);
        if (call instanceof RpcInvocation && ((RpcInvocation) call).getInvokeMode() != InvokeMode.SYNC) {
            // Dubbo retries no asynchronous call, on any protocol.
            return result.whenCompleteWithContext((reply, failure) -> {
                if (reply != null && hasReceipt(reply.getException())) {
                    reply.setException(withoutReceipt(reply.getException()));
                }
            });
        }
        Throwable error = result.getException();
        if (hasReceipt(error)) {
            if (String.valueOf(error.getMessage()).endsWith(receipt(getUrl().getPath(), call))) {
                throw withoutReceipt(error);
            }
            result.setException(withoutReceipt(error));
        }
        return result;
    }

    public static boolean hasReceipt(@Nullable Throwable error) {
        return error instanceof RpcException
                && String.valueOf(error.getMessage()).contains(RECEIPT_START);
    }

    private static RpcException withoutReceipt(Throwable error) {
        String message = String.valueOf(error.getMessage());
        message = message.substring(0, message.indexOf(RECEIPT_START));
        // A protobuf method's error comes as a status, which callers may look at.
        return error.getClass().getSimpleName().equals("StatusRpcException")
                ? Status.reworded(error, message)
                : new RpcException(((RpcException) error).getCode(), message);
    }

    /** Apart, since verifying its code loads a class that early releases lack. */
    private static final class Status {
        static RpcException reworded(Throwable error, String message) {
            return ((StatusRpcException) error)
                    .getStatus()
                    .withDescription(message.replaceFirst("^[A-Z_]+ : ", ""))
                    .asException();
        }
    }
}

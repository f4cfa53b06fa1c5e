package dev.elasticpool.dubbo.compat;

import java.util.Locale;
import java.util.Objects;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.StatusRpcException;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Ends the error for a Triple call that was not run, and names that call and its caller. On Triple such an error
 * looks like one that a handler throws, and a handler that ran can pass on the error of a call of its own.
 */
public final class Receipt {
    private static final String START = " [Not run: ";

    private Receipt() {}

    /** For the provider to end its error with. */
    public static String of(String path, Invocation call) {
        // Triple ignores the case of a method's first letter, and the default version.
        String method = MethodName.of(call).toLowerCase(Locale.ROOT);
        String caller = String.valueOf(call.getObjectAttachment("remote.application"));
        return START + Integer.toHexString(Objects.hash(path, method, caller)) + "]";
    }

    public static boolean isFor(Throwable error, String path, Invocation call) {
        return isOn(error) && String.valueOf(error.getMessage()).endsWith(of(path, call));
    }

    public static boolean isOn(@Nullable Throwable error) {
        return error instanceof RpcException
                && String.valueOf(error.getMessage()).contains(START);
    }

    public static RpcException takenOff(Throwable error) {
        String message = String.valueOf(error.getMessage());
        message = message.substring(0, message.indexOf(START));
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

package dev.elasticpool.compat.apps;

import java.util.concurrent.Callable;
import org.apache.dubbo.rpc.RpcException;

/** Prints what a step returned or threw, as one line that is the same in every run. */
public final class Outcomes {
    /** What each such line begins with. */
    public static final String PREFIX = "Outcome of ";

    /** Dubbo's messages go on with URLs, which hold the pool's settings. */
    private static final int MESSAGE_CHARACTERS = 48;

    private Outcomes() {}

    public static void print(String name, Callable<?> step) {
        System.out.println(PREFIX + name + ": " + of(step));
    }

    public static String of(Callable<?> step) {
        try {
            return String.valueOf(step.call());
        } catch (Exception e) {
            e.printStackTrace();
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            String code = e instanceof RpcException ? " code " + ((RpcException) e).getCode() : "";
            String message = String.valueOf(root.getMessage())
                    .split("\n")[0]
                    .replaceAll("[\\w.$]+Exception: ", "")
                    .replaceAll("\\d+", "#");
            return "threw " + e.getClass().getSimpleName() + code + ", "
                    + message.substring(0, Math.min(message.length(), MESSAGE_CHARACTERS));
        }
    }
}

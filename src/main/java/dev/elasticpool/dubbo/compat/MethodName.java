package dev.elasticpool.dubbo.compat;

import org.apache.dubbo.rpc.Invocation;

/** Internal. Names the method that a call is for. Dubbo 2.7's own way misses {@code $invokeAsync}. Goes with 2.7. */
public final class MethodName {
    private MethodName() {}

    public static String of(Invocation call) {
        String name = String.valueOf(call.getMethodName());
        Object[] arguments = name.equals("$invoke") || name.equals("$invokeAsync") ? call.getArguments() : null;
        return arguments != null && arguments.length > 0 && arguments[0] instanceof String
                ? (String) arguments[0]
                : name;
    }
}

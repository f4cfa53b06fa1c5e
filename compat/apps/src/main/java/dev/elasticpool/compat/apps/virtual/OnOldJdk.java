package dev.elasticpool.compat.apps.virtual;

import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Outcomes;
import dev.elasticpool.executor.ElasticExecutor;
import java.util.concurrent.Callable;

/** Asks for virtual threads in the builder, on a running port and at an export, on a JDK that has none. */
public final class OnOldJdk {
    private OnOldJdk() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        printError("builder", () -> ElasticExecutor.eager().virtualThreads(true).build());
        DeskPort port = new DeskPort("dubbo", "threadpool=eager");
        printError("set", () -> port.set("virtual-threads=true"));
        Outcomes.print("call", port.desk::kind);
        printError("export", () -> new DeskPort("dubbo", "threadpool=eager,virtual-threads= TRUE"));
        Runtime.getRuntime().halt(0);
    }

    private static void printError(String name, Callable<?> step) {
        Outcomes.print(name, () -> {
            try {
                return step.call();
            } catch (RuntimeException e) {
                return "threw " + e.getMessage();
            }
        });
    }
}

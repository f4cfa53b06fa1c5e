package dev.elasticpool.dubbo.consumer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.dubbo.rpc.Invocation;

/** Internal. What is known of the failed attempts at one call. Dubbo keeps only the last one's error. */
public final class Attempts {
    private static final String ATTRIBUTE = "elastic.attempts";

    /** Causes can form a ring. */
    private static final int MOST_CAUSES = 32;

    /** By identity, which an error loses as a handler passes it on to another process. */
    private static final Map<Throwable, Attempts> OF_REFUSALS = Collections.synchronizedMap(new WeakHashMap<>());

    private volatile boolean mayHaveRun;

    private Attempts() {}

    /** A filter can still turn an answer into a retry. */
    static void answered(Invocation call) {
        of(call).mayHaveRun = true;
    }

    static void refused(Invocation call, Throwable refusal) {
        OF_REFUSALS.put(refusal, of(call));
    }

    /** For any other error. Within one process it may hold the refusal of a call that the handler made. */
    static void failed(Invocation call, Throwable error) {
        of(call).mayHaveRun = true;
        causesOf(error).forEach(OF_REFUSALS::remove);
    }

    public static boolean noneRan(Throwable error) {
        return causesOf(error).stream()
                .map(OF_REFUSALS::get)
                .anyMatch(attempts -> attempts != null && !attempts.mayHaveRun);
    }

    private static Attempts of(Invocation call) {
        synchronized (call) { // The forking cluster makes its attempts at once.
            return (Attempts) call.getAttributes().computeIfAbsent(ATTRIBUTE, key -> new Attempts());
        }
    }

    /** The error itself comes first. */
    static List<Throwable> causesOf(Throwable error) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = error; cause != null && causes.size() < MOST_CAUSES; cause = cause.getCause()) {
            causes.add(cause);
        }
        return causes;
    }
}

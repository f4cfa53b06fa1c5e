package dev.elasticpool.compat.apps;

import java.util.Arrays;

/** Tells the plugin's workers from other threads, without needing the plugin on the class path. */
public final class Threads {
    /** The outermost frames are the pool's. Further in, the plugin's filter is on the threads of other pools too. */
    private static final int POOL_FRAMES = 4;

    private Threads() {}

    /** Returns "virtual" or "platform", for the calling thread. Java 8 has no way to ask. */
    public static String kind() {
        return Thread.currentThread().getClass().getSimpleName().equals("VirtualThread") ? "virtual" : "platform";
    }

    /** Returns "elastic worker NAME" or "other thread NAME". */
    static String describeCurrent() {
        Thread thread = Thread.currentThread();
        StackTraceElement[] stack = thread.getStackTrace();
        boolean elastic = Arrays.stream(stack)
                .skip(Math.max(0, stack.length - POOL_FRAMES))
                .map(StackTraceElement::getClassName)
                .anyMatch(name -> name.startsWith("dev.elasticpool.") && !name.startsWith("dev.elasticpool.compat."));
        return (elastic ? "elastic worker " : "other thread ") + thread.getName();
    }
}

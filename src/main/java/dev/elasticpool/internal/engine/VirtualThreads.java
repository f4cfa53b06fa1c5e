package dev.elasticpool.internal.engine;

import java.util.concurrent.ThreadFactory;

/** Internal. The JDK's virtual threads, reached by reflection from a jar that is built for Java 8. */
public final class VirtualThreads {
    /** The running JDK's feature release, such as 8 or 25. */
    public static final int JDK =
            Integer.parseInt(System.getProperty("java.specification.version").replaceFirst("^1\\.", ""));

    public static final boolean SUPPORTED = JDK >= 21;

    /** Whether a virtual thread that blocks inside {@code synchronized} keeps its carrier from all others. */
    public static final boolean MONITORS_PIN = JDK < 24;

    private VirtualThreads() {}

    /** Whether the calling thread is one. It uses no reflection, which could fail for good on a full heap. */
    public static boolean isCurrent() {
        return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    }

    /** Names the threads as Dubbo names a pool's. Only where they are {@link #SUPPORTED}. */
    static ThreadFactory factory(String poolName) {
        try {
            Class<?> builder = Class.forName("java.lang.Thread$Builder");
            Object named = builder.getMethod("name", String.class, long.class)
                    .invoke(Thread.class.getMethod("ofVirtual").invoke(null), poolName + "-thread-", 1L);
            return (ThreadFactory) builder.getMethod("factory").invoke(named);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("JDK " + JDK + " gives no virtual threads", failure);
        }
    }
}

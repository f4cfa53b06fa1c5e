package dev.elasticpool.internal;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. One thread's stack, innermost frame first, and what can be told from it. Immutable. */
public final class Frames {
    private static final Pattern JDK_CLASS = Pattern.compile("(java|javax|jdk|sun|com\\.sun)\\..*");

    /** Proxies, Dubbo, this plugin, and libraries that an application's own code is unlikely to share a package with. */
    private static final Pattern LIBRARY_CLASS = Pattern.compile(
            JDK_CLASS.pattern()
                    + "|.*(\\$\\$|DubboProxy|DubboWrap).*"
                    + "|(org\\.apache\\.(?!dubbo\\.(samples|demo))|dev\\.elasticpool\\.(dubbo|internal|spi)"
                    + "|org\\.(springframework|postgresql|h2)|oracle\\.|io\\.netty|com\\.(google|mysql|zaxxer|alibaba\\.(druid|fastjson|csp))).*");

    /** The first two parts of a class's name, which an application's classes share. */
    private static final Pattern ROOT_PACKAGE = Pattern.compile("^([^.]+\\.[^.]+\\.).*");

    /** The same for a library, of which two makers have many. */
    private static final Pattern LIBRARY_PACKAGE =
            Pattern.compile("^((com\\.alibaba|org\\.apache|[^.]+)\\.[^.]+\\.).*");

    /** How JDBC pools, Commons Pool and HttpClient hand out a connection. */
    private static final Pattern BORROWS = Pattern.compile("getConnection|borrowObject|leaseConnection");

    /** How many frames outside the JDK may lie between a wait and the pool's method that it is for. */
    private static final int POOL_FRAMES = 6;

    /** The JVM stops for each read, so no read takes more stacks than this. */
    private static final int STACKS_A_READ = 50;

    public final List<StackTraceElement> stack;

    public Frames(List<StackTraceElement> stack) {
        this.stack = stack;
    }

    /** Leaves out a thread that has ended. */
    public static Map<Thread, Frames> of(List<Thread> threads) {
        Map<Thread, Frames> stacks = new HashMap<>();
        for (int from = 0; from < threads.size(); from += STACKS_A_READ) {
            List<Thread> some = threads.subList(from, Math.min(threads.size(), from + STACKS_A_READ));
            ThreadInfo[] read = ManagementFactory.getThreadMXBean()
                    .getThreadInfo(some.stream().mapToLong(Thread::getId).toArray(), Integer.MAX_VALUE);
            for (int i = 0; i < read.length; i++) {
                // The MXBean knows no virtual thread.
                StackTraceElement[] stack = read[i] == null ? some.get(i).getStackTrace() : read[i].getStackTrace();
                if (stack.length > 0) {
                    stacks.put(some.get(i), new Frames(Arrays.asList(stack)));
                }
            }
        }
        return stacks;
    }

    /** The innermost frame outside the JDK: the one that is waiting or working. */
    public StackTraceElement top() {
        return outside(JDK_CLASS).findFirst().orElse(stack.get(0));
    }

    /** The innermost frame in the packages of the method's handler, or else the {@link #top}. */
    public StackTraceElement own(String serviceMethod) {
        String root = outside(LIBRARY_CLASS)
                .filter(frame -> serviceMethod.endsWith("." + frame.getMethodName()))
                .reduce((inner, outer) -> outer)
                .map(handler -> ROOT_PACKAGE.matcher(handler.getClassName()).replaceFirst("$1"))
                .orElse("");
        return outside(LIBRARY_CLASS)
                .filter(frame -> frame.getClassName().startsWith(root))
                .findFirst()
                .orElseGet(this::top);
    }

    /** Such as "ReportDao.scan", or "Orders.place, in a Dubbo call to Billing.charge". */
    public String place(String serviceMethod) {
        String place = shortName(own(serviceMethod));
        for (int i = 1; i < stack.size(); i++) {
            if (stack.get(i - 1).getClassName().endsWith(".rpc.proxy.InvokerInvocationHandler")) {
                // Dubbo 3 names a proxy after its interface. Older ones only number it.
                String callee = shortName(stack.get(i)).replaceFirst("DubboProxy\\d+|^\\$?[pP]roxy\\d+\\.", "");
                return place + ", in a Dubbo call to " + callee;
            }
        }
        return place;
    }

    /** For a thread that is parked: the method of a pool of connections that it waits in, if it does. */
    public @Nullable StackTraceElement borrowing() {
        return outside(JDK_CLASS)
                .limit(POOL_FRAMES)
                .filter(frame -> BORROWS.matcher(frame.getMethodName()).matches())
                .findFirst()
                .orElse(null);
    }

    /** Whether it runs through the library that a frame belongs to, as a query does through its pool's wrappers. */
    public boolean isInLibraryOf(StackTraceElement other) {
        String root = LIBRARY_PACKAGE.matcher(other.getClassName()).replaceFirst("$1");
        return stack.stream().anyMatch(frame -> frame.getClassName().startsWith(root));
    }

    private Stream<StackTraceElement> outside(Pattern classes) {
        return stack.stream()
                .filter(frame -> !classes.matcher(frame.getClassName()).matches());
    }

    public static String fullName(StackTraceElement frame) {
        return UserText.printable(frame.getClassName() + "." + frame.getMethodName());
    }

    public static String shortName(StackTraceElement frame) {
        return simpleClassName(frame) + "." + UserText.printable(frame.getMethodName());
    }

    public static String simpleClassName(StackTraceElement frame) {
        String name = frame.getClassName();
        return UserText.printable(name.substring(name.lastIndexOf('.') + 1));
    }
}

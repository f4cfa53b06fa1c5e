package dev.elasticpool.dubbo;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.Pool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Internal. What a pool's busy workers are doing: identical stacks together, the commonest first.
 *
 * <p>Threads are read one at a time and without their locks, so the JVM is never stopped for long.
 */
public final class StackReport {
    private static final Pattern JDK_CLASS = Pattern.compile("(java|javax|jdk|sun|com\\.sun)\\..*");

    private final String poolName;
    private final List<Group> groups = new ArrayList<>();
    private final int busy;

    /** Internal. Workers with one stack. */
    public static final class Group {
        /** The innermost method outside the JDK: the one that is waiting or working. */
        public final String method;

        public final List<String> frames;
        public final List<String> threads;

        Group(List<StackTraceElement> stack, List<String> threads) {
            StackTraceElement top = stack.stream()
                    .filter(frame -> !JDK_CLASS.matcher(frame.getClassName()).matches())
                    .findFirst()
                    .orElse(stack.get(0));
            this.method = UserText.printable(top.getClassName() + "." + top.getMethodName());
            this.frames = stack.stream().map(UserText::printable).collect(Collectors.toList());
            this.threads = threads;
        }
    }

    public StackReport(Pool pool) {
        poolName = pool.name();
        Map<List<StackTraceElement>, List<String>> byStack = new LinkedHashMap<>();
        for (Thread worker : pool.busyThreads()) {
            List<StackTraceElement> stack = Arrays.asList(worker.getStackTrace());
            if (!stack.isEmpty()) {
                byStack.computeIfAbsent(stack, key -> new ArrayList<>()).add(UserText.printable(worker.getName()));
            }
        }
        byStack.forEach((stack, threads) -> groups.add(new Group(stack, threads)));
        groups.sort(Comparator.comparingInt(group -> -group.threads.size()));
        busy = groups.stream().mapToInt(group -> group.threads.size()).sum();
    }

    public List<Group> groups() {
        return groups;
    }

    String headline() {
        return "Pool " + poolName + ": " + (groups.isEmpty() ? "no worker is busy" : summary(groups.get(0)));
    }

    public String text() {
        StringBuilder text = new StringBuilder(headline()).append('\n');
        for (Group group : groups) {
            text.append('\n').append(summary(group)).append(", such as ").append(group.threads.get(0));
            group.frames.forEach(frame -> text.append("\n\tat ").append(frame));
            text.append('\n');
        }
        return text.toString();
    }

    private String summary(Group group) {
        return group.threads.size() + " of " + busy + " busy workers are in " + group.method;
    }
}

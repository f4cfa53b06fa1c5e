package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.Frames;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.gate.CurrentTask;
import dev.elasticpool.internal.pool.Pool;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Internal. What a pool's busy workers are doing: identical stacks together, the commonest first. */
public final class StackReport {
    private final String poolName;
    private final List<Group> groups = new ArrayList<>();
    private final int busy;

    /** Internal. Workers with one stack. */
    public static final class Group {
        /** The innermost method outside the JDK: the one that is waiting or working. */
        public final String method;

        /** {@code SERVICE.METHOD}, or empty if the task is no call. */
        public final String serviceMethod;

        /** The innermost method of the application's own code, or {@link #method} if none can be told. */
        public final String ownMethod;

        public final List<String> frames;
        public final List<String> threads;

        /** Such as ", in HikariPool.getConnection", or empty. */
        private final String borrowing;

        Group(String serviceMethod, List<StackTraceElement> stack, List<String> threads) {
            Frames read = new Frames(stack);
            this.method = Frames.fullName(read.top());
            this.serviceMethod = serviceMethod;
            this.ownMethod = Frames.fullName(read.own(serviceMethod));
            this.frames = stack.stream().map(UserText::printable).collect(Collectors.toList());
            this.threads = threads;
            StackTraceElement pool = read.borrowing();
            borrowing = pool == null ? "" : ", in " + Frames.shortName(pool);
        }
    }

    public StackReport(Pool pool) {
        this(pool.name(), pool.threads(), pool.now());
    }

    public StackReport(String poolName, Collection<CurrentTask> threads, long now) {
        this.poolName = poolName;
        Map<CurrentTask, String> methods = new LinkedHashMap<>();
        threads.stream().filter(task -> task.ageAt(now) >= 0).forEach(task -> methods.put(task, task.methodName()));
        Map<Thread, Frames> stacks =
                Frames.of(methods.keySet().stream().map(task -> task.thread).collect(Collectors.toList()));

        Map<Map.Entry<String, List<StackTraceElement>>, List<String>> byStack = new LinkedHashMap<>();
        methods.forEach((task, before) -> {
            Frames frames = stacks.get(task.thread);
            if (frames != null) {
                // A worker that moved on to another call meanwhile is put down to neither.
                String method = before.equals(task.methodName()) ? before : "";
                byStack.computeIfAbsent(new SimpleImmutableEntry<>(method, frames.stack), key -> new ArrayList<>())
                        .add(UserText.printable(task.thread.getName()));
            }
        });
        byStack.forEach((key, names) -> groups.add(new Group(key.getKey(), key.getValue(), names)));
        groups.sort(Comparator.comparingInt(group -> -group.threads.size()));
        busy = groups.stream().mapToInt(group -> group.threads.size()).sum();
    }

    public List<Group> groups() {
        return groups;
    }

    private String headline() {
        return "Pool " + poolName + ": " + (groups.isEmpty() ? "no worker is busy" : summary(groups.get(0)));
    }

    public String text() {
        return headline() + "\n" + stacks();
    }

    String stacks() {
        StringBuilder text = new StringBuilder();
        for (Group group : groups) {
            text.append('\n').append(summary(group)).append(", such as ").append(group.threads.get(0));
            group.frames.forEach(frame -> text.append("\n\tat ").append(frame));
            text.append('\n');
        }
        return text.toString();
    }

    private String summary(Group group) {
        return group.threads.size() + " of " + busy + " busy workers are in "
                + (group.serviceMethod.isEmpty() ? "" : group.serviceMethod + ", at ") + group.ownMethod
                + group.borrowing;
    }
}

package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.Frames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Running calls of one method whose threads do the same: compute, sleep, read a socket, or wait for one thing. */
final class Crowd {
    // So that a look at thousands of threads stays short, the heaviest crowds have a few stacks read, and others one.
    private static final int HEAVIEST = 16;
    private static final int STACKS_OF_HEAVIEST = 3;
    private static final int MOST_READ = 200;

    final MethodFigures method;

    /** Oldest first. */
    final List<Sighting> members;

    /** The sum of their ages. */
    final double threadNanos;

    /** The lock that they all wait for. Empty if they wait for none, or each for its own. */
    final String lock;

    /** Of a typical member. Null if none was read. */
    private @Nullable Frames frames;

    /** The method of a connection pool in which they wait, if they do. */
    @Nullable
    StackTraceElement borrowing;

    private Crowd(MethodFigures method, List<Sighting> members) {
        this.method = method;
        this.members = members;
        threadNanos =
                members.stream().mapToDouble(member -> (double) member.ageNanos).sum();
        lock = members.stream().allMatch(member -> member.lock.equals(oldest().lock)) ? oldest().lock : "";
    }

    /** Looks at the calls that run now. The crowd with the most thread time is first. */
    static List<Crowd> in(CallsSnapshot snapshot) {
        Map<String, MethodFigures> methods = new HashMap<>();
        snapshot.methods.forEach(method -> methods.putIfAbsent(method.name, method));
        List<Sighting> all = Sighting.of(snapshot.threads);
        Map<String, Long> waiters =
                all.stream().collect(Collectors.groupingBy(seen -> seen.lock, Collectors.counting()));

        Map<List<Object>, List<Sighting>> alike = all.stream()
                .collect(Collectors.groupingBy(seen -> Arrays.asList(
                        seen.call.method.name,
                        seen.computes,
                        seen.parked,
                        seen.blocker,
                        waiters.getOrDefault(seen.lock, 0L) > 1 ? seen.lock : "its own")));
        List<Crowd> crowds = new ArrayList<>();
        for (List<Sighting> members : alike.values()) {
            MethodFigures method = methods.get(members.get(0).call.method.name);
            if (method != null) {
                crowds.add(new Crowd(method, members));
            }
        }
        crowds.sort(Comparator.comparingDouble(crowd -> -crowd.threadNanos));
        readStacks(crowds);
        return crowds;
    }

    private static void readStacks(List<Crowd> crowds) {
        Map<Crowd, List<Sighting>> samples = new HashMap<>();
        for (int i = 0; i < Math.min(MOST_READ, crowds.size()); i++) {
            samples.put(crowds.get(i), crowds.get(i).sample(i < HEAVIEST ? STACKS_OF_HEAVIEST : 1));
        }
        Map<Thread, Frames> stacks = Frames.of(samples.values().stream()
                .flatMap(List::stream)
                .map(member -> member.task.thread)
                .collect(Collectors.toList()));
        samples.forEach((crowd, sample) -> sample.stream()
                .filter(Sighting::isCurrent)
                .map(member -> stacks.get(member.task.thread))
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(
                        read -> read.place(crowd.method.name), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.comparingInt(List::size))
                .ifPresent(commonest -> crowd.setFrames(commonest.get(0))));
    }

    private void setFrames(Frames typical) {
        frames = typical;
        borrowing = oldest().parked ? typical.borrowing() : null;
    }

    /** Spread over the ages. */
    private List<Sighting> sample(int most) {
        int count = Math.min(most, size());
        return IntStream.range(0, count)
                .mapToObj(i -> members.get(i * size() / count))
                .collect(Collectors.toList());
    }

    int size() {
        return members.size();
    }

    Sighting oldest() {
        return members.get(0);
    }

    /**
     * Whether they outlast their callers, or the method takes far longer than it used to. Most running calls are far
     * from their end, so it judges by the oldest quarter. Of the few that a limited method has, the oldest will do.
     */
    boolean isSlow() {
        Sighting old = members.get(method.isLimited ? 0 : (size() - 1) / 4);
        return old.call.hasOutlastedCaller(old.ageNanos) || method.isSlowerThanUsual(old.ageNanos);
    }

    /** Whether they were seen at something other than a wait for a lock or a connection. */
    boolean isOutOfLine() {
        return frames != null && oldest().lock.isEmpty() && borrowing == null;
    }

    boolean isInLibraryOf(StackTraceElement frame) {
        return frames != null && frames.isInLibraryOf(frame);
    }

    /** Such as ", at ReportDao.scan". Empty if no stack was read. */
    String at() {
        return frames == null ? "" : ", at " + frames.place(method.name);
    }
}

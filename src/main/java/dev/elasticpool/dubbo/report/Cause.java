package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.Frames;
import dev.elasticpool.internal.UserText;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Why a pool's threads are busy, in a sentence or two. It tells calls that wait for a thing from its holders. */
final class Cause {
    /*
     * The calls that take the most threads are often the victims. So this looks first for a line of calls that wait, and
     * names whoever the line waits for. If there is none, or more calls compute than wait, it turns to those that
     * compute, and then to the slow ones. Each sentence states what was seen. With nothing to state, the words are empty.
     *
     * A line or a crowd matters if it has a quarter of the busy threads, or if its method is held back, which keeps it
     * small. A few calls that wait for a lock in the midst of some other trouble do not.
     */

    private static final int PART_THAT_MATTERS = 4;

    /** How many methods a sentence names. */
    private static final int MOST_NAMED = 2;

    private final CallsSnapshot now;
    private final List<Crowd> crowds;
    private final int busy;
    private final int cores = Runtime.getRuntime().availableProcessors();

    /** The line for the cores. Empty unless it matters. */
    private final List<Crowd> computing;

    private final String words;
    private long heldNanos;

    Cause(CallsSnapshot now) {
        this.now = now;
        crowds = Crowd.in(now);
        busy = callsIn(crowds);
        List<Crowd> runnable = select(crowd -> crowd.oldest().computes);
        computing = callsIn(runnable) > cores && matters(runnable) ? runnable : Collections.emptyList();
        words = Stream.<Supplier<String>>of(this::lines, this::computing, this::slow)
                .map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Empty if no line, and no slow or computing method, was seen. */
    String words() {
        return words;
    }

    /** If calls wait for a lock or a connection, how long its holder has run, or else the oldest of them. */
    long heldNanos() {
        return heldNanos;
    }

    // Lines

    /** A lock's holder may be waiting for a connection, and the other way round, so both can be told of. */
    private String lines() {
        return (lineForLock() + " " + lineForConnection()).trim();
    }

    private String lineForConnection() {
        List<Crowd> line = longestLine(crowd -> Objects.toString(crowd.borrowing, ""));
        StackTraceElement pool = line.isEmpty() ? null : line.get(0).borrowing;
        if (pool == null) {
            return "";
        }
        // A query runs through its pool's wrappers. A call that keeps a connection over other work cannot be told.
        List<Crowd> holders = select(crowd -> crowd.borrowing == null && crowd.isInLibraryOf(pool));
        heldNanos =
                Math.max(heldNanos, (holders.isEmpty() ? line : holders).get(0).oldest().ageNanos);
        double held = holders.isEmpty() ? 0 : holders.get(0).threadNanos;
        return waiting(line) + " in " + Frames.shortName(pool) + ". "
                + (holders.isEmpty() ? "No call is seen to hold a connection." : haveRun(holders))
                + elsewhere(crowd -> !holders.contains(crowd) && crowd.threadNanos > held);
    }

    private String lineForLock() {
        List<Crowd> line = longestLine(crowd -> crowd.borrowing == null ? crowd.lock : "");
        if (line.isEmpty()) {
            return "";
        }
        Crowd first = line.get(0);
        heldNanos = first.oldest().ageNanos;
        String waits = waiting(line) + " for a lock" + first.at() + ".";
        List<ThreadInfo> owners =
                LockOwners.chainFrom(first.members.get(first.size() - 1).threadId());
        if (owners.isEmpty()) {
            return waits + elsewhere(crowd -> true);
        }
        List<ThreadInfo> cycle = LockOwners.cycleIn(owners);
        if (!cycle.isEmpty()) {
            return "A deadlock: " + cycle.stream().map(this::holder).collect(Collectors.joining(", and "))
                    + ", wait for each other's locks. " + waits;
        }
        return waits + (owners.size() == 1 ? " It is held by " : " Its holder waits in turn for ")
                + holder(owners.get(owners.size() - 1)) + ".";
    }

    /** Slow calls that may or may not be what a line waits for. */
    private String elsewhere(Predicate<Crowd> wanted) {
        List<Crowd> slow = select(crowd -> crowd.isOutOfLine() && crowd.isSlow() && wanted.test(crowd));
        return slow.isEmpty() ? "" : " Elsewhere, " + haveRun(slow);
    }

    private String holder(ThreadInfo thread) {
        Sighting seen = crowds.stream()
                .flatMap(crowd -> crowd.members.stream())
                .filter(member -> member.threadId() == thread.getThreadId())
                .findFirst()
                .orElse(null);
        String method = seen == null ? "" : seen.call.method.name;
        List<StackTraceElement> stack = Arrays.asList(thread.getStackTrace());
        String at = stack.isEmpty() ? "" : ", at " + new Frames(stack).place(method);
        if (seen == null) {
            return "thread " + UserText.label(thread.getThreadName()) + at;
        }
        heldNanos = Math.max(heldNanos, seen.ageNanos);
        return "a call of " + method + " that has run for " + Words.duration(seen.ageNanos) + at;
    }

    /** The crowds that wait for one thing, the largest first. {@code thing} is empty for those that wait for none. */
    private List<Crowd> longestLine(Function<Crowd, String> thing) {
        return crowds.stream()
                .filter(crowd -> !thing.apply(crowd).isEmpty())
                .sorted(Comparator.comparingInt(crowd -> -crowd.size()))
                .collect(Collectors.groupingBy(thing, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(line -> matters(line) && callsIn(line) > callsIn(computing))
                .filter(line -> callsIn(line) > 1 || line.get(0).isSlow())
                .max(Comparator.comparingInt(Cause::callsIn))
                .orElse(Collections.emptyList());
    }

    private static String waiting(List<Crowd> line) {
        String named = line.stream().limit(MOST_NAMED).map(Cause::calls).collect(Collectors.joining(" and "));
        int more = callsIn(line.subList(Math.min(MOST_NAMED, line.size()), line.size()));
        return named + (more > 0 ? ", with " + more + " more," : "") + (callsIn(line) == 1 ? " waits" : " wait");
    }

    // Without a line

    private String computing() {
        if (computing.isEmpty()) {
            return "";
        }
        Crowd first = computing.get(0);
        return calls(first) + (first.size() == 1 ? " computes" : " compute") + first.at() + ". In all, "
                + callsIn(computing) + " calls share " + cores + (cores == 1 ? " core." : " cores.");
    }

    private String slow() {
        List<Crowd> slow = select(Crowd::isSlow);
        return matters(slow) ? haveRun(slow) : "";
    }

    /** Names the heaviest, and the next if it has taken half as much thread time. */
    private static String haveRun(List<Crowd> heaviestFirst) {
        return heaviestFirst.stream()
                .limit(MOST_NAMED)
                .filter(crowd -> 2 * crowd.threadNanos >= heaviestFirst.get(0).threadNanos)
                .map(crowd -> calls(crowd) + (crowd.size() == 1 ? " has run for " : " have run for up to ")
                        + Words.duration(crowd.oldest().ageNanos) + crowd.at() + ".")
                .collect(Collectors.joining(" "));
    }

    private boolean matters(List<Crowd> some) {
        return !some.isEmpty()
                && (PART_THAT_MATTERS * callsIn(some) >= busy
                        || some.stream().anyMatch(crowd -> crowd.method.isHeldBack(now.limit)));
    }

    private List<Crowd> select(Predicate<Crowd> wanted) {
        return crowds.stream().filter(wanted).collect(Collectors.toList());
    }

    private static int callsIn(List<Crowd> some) {
        return some.stream().mapToInt(Crowd::size).sum();
    }

    private static String calls(Crowd crowd) {
        return crowd.size() + (crowd.size() == 1 ? " call of " : " calls of ") + crowd.method.name;
    }
}

package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.limit.Look;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which handlers compute, and how many cores they share. It stops no thread. */
final class CoreWatch {
    /*
     * A platform thread that waits for a socket is RUNNABLE too, but in native code. Asking for that costs far more than
     * reading a thread's state, so after a look that found no line for the cores, some looks do not ask.
     *
     * In a container, a JVM can get more cores than it reports. The threads' own clocks show that.
     */

    private static final int LOOKS_SKIPPED = 4;

    private final int reportedCores = Runtime.getRuntime().availableProcessors();
    private int cores = reportedCores;
    private int looksToSkip;

    /** By thread, of those that computed at the last look. */
    private Map<Long, Long> cpuNanos = Collections.emptyMap();

    private long askedAt;

    /** Adds to a look the calls whose threads are RUNNABLE, and those whose virtual threads give way. */
    void show(Map<CurrentTask, Call> runnable, List<Call> givingWay, Look look, long now) {
        List<Call> computing = new ArrayList<>();
        int holders = Look.CALLS_A_CORE * reportedCores;
        if (!givingWay.isEmpty()) {
            // Every carrier is taken. Only the calls that have one count as its users, which spares quick methods.
            givingWay.forEach(call -> call.show(look, Look.CORES, now));
            runnable.values().forEach(call -> look.addComputing(call.method.limit));
        } else if (looksToSkip > 0) {
            looksToSkip--;
        } else if (runnable.size() > holders) {
            computing(new ArrayList<>(runnable.keySet()), now).forEach(task -> computing.add(runnable.remove(task)));
            looksToSkip = computing.size() < holders ? LOOKS_SKIPPED : 0;
        }
        Call.showComputing(computing, cores, look, now);
        runnable.values().forEach(call -> call.show(look, Look.NOWHERE, now));
    }

    private List<CurrentTask> computing(List<CurrentTask> runnable, long now) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ThreadInfo[] states = threads.getThreadInfo(
                runnable.stream().mapToLong(task -> task.thread.getId()).toArray());
        List<CurrentTask> computing = new ArrayList<>();
        Map<Long, Long> before = cpuNanos;
        cpuNanos = new HashMap<>();
        long used = 0;
        for (int i = 0; i < states.length; i++) {
            ThreadInfo state = states[i];
            if (runnable.get(i).virtual) {
                computing.add(runnable.get(i));
            } else if (state != null && state.getThreadState() == Thread.State.RUNNABLE && !state.isInNative()) {
                computing.add(runnable.get(i));
                long nanos = threads.getThreadCpuTime(state.getThreadId());
                used += nanos - before.getOrDefault(state.getThreadId(), nanos);
                cpuNanos.put(state.getThreadId(), nanos);
            }
        }
        cores = (int) Math.max(reportedCores, used / Math.max(1, now - askedAt));
        askedAt = now;
        return computing;
    }
}

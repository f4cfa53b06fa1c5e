package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.dubbo.rpc.RpcContext;

/** Does the work of one service's handlers, and notes when each ran. */
final class Jobs {
    /** The end is {@code Long.MAX_VALUE} while the handler runs. */
    private record Run(int flow, long start, AtomicLong end) {}

    private final Scenario scenario;
    private final int slowness;
    private final Database database;
    private final Map<Integer, Caller> nestedCallers = new ConcurrentHashMap<>();
    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    private final Set<Integer> callerPorts = ConcurrentHashMap.newKeySet();
    private final CountDownLatch stopped = new CountDownLatch(1);

    /** Seeded, so that each contender meets the same series of quick and slow calls. */
    private final Random rare = new Random(1);

    private volatile long origin = System.nanoTime();

    Jobs(Scenario scenario, int slowness) throws SQLException {
        this.scenario = scenario;
        this.slowness = slowness;
        database = scenario.hikari() ? Database.hikari(scenario.connections()) : Database.fair(scenario.connections());
    }

    void connectNestedCalls(Caller.Address self) {
        for (Flow flow : scenario.flows()) {
            if (flow.job().nestedMillis() > 0) {
                nestedCallers.put(
                        flow.index(),
                        Caller.waiting(
                                self,
                                Flow.of("inner", Loopback.PROVIDER, flow.timeoutMillis()),
                                Caller.Routing.DIRECT));
            }
        }
    }

    /** Makes this moment second 0. */
    void begin() {
        origin = System.nanoTime();
    }

    /** Ends every job, so that no backlog reaches into the next trial. */
    void stop() {
        stopped.countDown();
    }

    void run(int flow) {
        Flow.Job job = scenario.flows().get(flow).job();
        if (job.isEmpty() || isStopped()) {
            return;
        }
        callerPorts.add(RpcContext.getServiceContext().getRemotePort());
        Run run = new Run(flow, now(), new AtomicLong(Long.MAX_VALUE));
        runs.add(run);
        try {
            long second = NANOSECONDS.toSeconds(now());
            if (second >= job.hangsFrom() && second < job.hangsTo()) {
                stopped.await(SECONDS.toNanos(job.hangsTo()) - now(), NANOSECONDS);
            }
            int millis = rare.nextInt(100) < job.rarePercent() ? job.rareMillis() : job.sleepMillis();
            if (job.database()) {
                database.query(() -> stretched(millis));
            } else {
                stopped.await(stretched(millis), MILLISECONDS);
            }
            Processor.compute(MILLISECONDS.toNanos(stretched(job.cpuMillis())), this::isStopped);
            if (job.nestedMillis() > 0 && !isStopped()) {
                nestedCallers.get(flow).callAndWait(flow);
            }

        } catch (InterruptedException | SQLException failure) {
            throw new IllegalStateException(failure.toString());
        } finally {
            run.end().set(now());
        }
    }

    void runNested(int flow) {
        try {
            Thread.sleep(stretched(scenario.flows().get(flow).job().nestedMillis()));

        } catch (InterruptedException failure) {
            throw new IllegalStateException(failure.toString());
        }
    }

    private long stretched(int millis) {
        Scenario.Slowdown slowdown = scenario.slowdown();
        long second = NANOSECONDS.toSeconds(now());
        int factor = second >= slowdown.from() && second < slowdown.to() ? slowdown.factor() : 1;
        return isStopped() ? 0 : (long) millis * slowness * factor;
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    void forget() {
        runs.clear();
    }

    long running() {
        return runs.stream().filter(run -> run.end().get() == Long.MAX_VALUE).count();
    }

    long started(int flow) {
        return runs.stream().filter(run -> run.flow() == flow).count();
    }

    /** The time that the flow's handlers ran in one second, summed. */
    long busyNanos(int flow, int second) {
        long from = SECONDS.toNanos(second);
        long to = SECONDS.toNanos(second + 1);
        return runs.stream()
                .filter(run -> run.flow() == flow)
                .mapToLong(run -> Math.max(0, Math.min(to, run.end().get()) - Math.max(from, run.start())))
                .sum();
    }

    /** A lone caller comes from a new port each time that it has lost its connection. */
    int reconnections() {
        return Math.max(0, callerPorts.size() - 1);
    }
}

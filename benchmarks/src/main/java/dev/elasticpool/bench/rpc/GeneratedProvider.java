package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.traffic.Generator;
import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;

/** Serves a generated case on one port. Each of its methods is a service, whose argument is the call's number. */
final class GeneratedProvider {
    private static final int NESTED_TIMEOUT_MILLIS = 1000;

    private final Traffic traffic;
    private final List<LongConsumer> resources = new ArrayList<>();
    private final List<Runnable> cleanUps = new ArrayList<>();
    private final Lock lock = new ReentrantLock();
    private final Condition news = lock.newCondition();
    private final AtomicLong batchEndsAt = new AtomicLong();
    private final Caller self;
    private volatile long origin;
    private volatile boolean stopped;

    /** {@code cap} is method 0's {@code executes}, or 0 for none. */
    GeneratedProvider(String group, ProtocolConfig protocol, long seed, int cap) {
        traffic = Generator.draw(seed);
        traffic.resources().forEach(resource -> resources.add(use(resource)));
        for (int index = 0; index < traffic.methods().size(); index++) {
            int method = index;
            Operation of = traffic.methods().get(method);
            ServiceConfig<Work> service = Provider.service(
                    groupOf(group, method), protocol, new Handler(number -> run(method, number), null));
            service.setExecutes(method == 0 && cap > 0 ? cap : null);
            service.setTimeout(of.timeout() == Operation.Timeout.PUBLISHED ? of.timeoutMillis() : null);
            service.setParameters(new HashMap<>(Map.of(NoTimeouts.KEY, "" + (of.timeout() != Operation.Timeout.SENT))));
            export(service);
        }
        export(Provider.service(group, protocol, new Handler(null, nanos -> sleep(nanos))));
        self = Caller.waiting(
                new Caller.Address(protocol.getName(), group, List.of(protocol.getPort())),
                Flow.of("inner", Loopback.PROVIDER, NESTED_TIMEOUT_MILLIS),
                Caller.Routing.DIRECT);
        cleanUps.add(0, self::close);
    }

    static String groupOf(String group, int method) {
        return group + "-" + method;
    }

    private void export(ServiceConfig<Work> service) {
        service.export();
        cleanUps.add(service::unexport);
    }

    /** A remote server is threads that the pool does not own, for which each handler waits on a future of its own. */
    private LongConsumer use(Traffic.Resource resource) {
        if (resource.sort() == Traffic.Sort.CPU) {
            return nanos -> Processor.compute(nanos, () -> stopped);
        } else if (resource.sort() == Traffic.Sort.REMOTE_SERVER) {
            ExecutorService server = Executors.newFixedThreadPool(resource.size());
            cleanUps.add(server::shutdown);
            return nanos ->
                    CompletableFuture.runAsync(() -> sleep(nanos), server).join();
        }
        Semaphore connections = new Semaphore(resource.size(), true);
        return nanos -> {
            connections.acquireUninterruptibly();
            sleep(nanos);
            connections.release();
        };
    }

    /** Makes this moment second 0. */
    void begin() {
        origin = System.nanoTime();
    }

    /** Ends every job, so that no backlog reaches into the next trial. */
    void stop() {
        stopped = true;
        cleanUps.forEach(Runnable::run);
    }

    private void run(int method, int number) {
        long now = System.nanoTime() - origin;
        Traffic.Job job = traffic.job(method, number, now);
        if (job.fails()) {
            throw new IllegalStateException("It fails at once");
        }
        pause(job, now + job.pauseNanos());
        sleep(job.outsideNanos());
        if (job.heldNanos() > 0) {
            resources.get(traffic.methods().get(method).resource()).accept(job.heldNanos());
        }
        if (job.nestedNanos() > 0 && !stopped) {
            self.callAndWait((int) job.nestedNanos());
        }
    }

    private void pause(Traffic.Job job, long endsAt) {
        boolean leads = job.pause() == Traffic.Pause.BATCH && batchEndsAt.getAndSet(endsAt) != endsAt;
        if (leads || job.pause() == Traffic.Pause.HANG) {
            sleep(job.pauseNanos());
        } else if (job.pause() != Traffic.Pause.NONE) {
            lock.lock();
            try {
                news.await(job.pauseNanos(), NANOSECONDS);
            } catch (InterruptedException failure) {
                throw new IllegalStateException(failure);
            } finally {
                lock.unlock();
            }
        }
    }

    /** {@code Thread.sleep} would round to milliseconds. */
    private void sleep(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long left = nanos; left > 0 && !stopped; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}

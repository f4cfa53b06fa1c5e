package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** A real scheduler on a clock that moves by hand, with callers that send at a steady rate and handlers that take time. */
final class Bench {
    static final long HANGS = -1;

    /** Close to the end of the range, so that the clock wraps. */
    private static final long ORIGIN = Long.MAX_VALUE - MILLISECONDS.toNanos(300);

    private static final int TICK_MILLIS = 10;

    final Scheduler scheduler = Schedulers.fair(ORIGIN);
    final Cap serviceCap = new Cap();
    final List<Job> started = new ArrayList<>();
    long millis;

    private final Map<String, MethodShare> methods = new HashMap<>();
    private final List<Source> sources = new ArrayList<>();
    private final Queue<Job> ending = new PriorityQueue<>(Comparator.comparingLong(job -> job.endsAt));

    static final class Job extends Call {
        final Source source;
        final long runMillis;
        long endsAt;
        long decidedAt;

        Job(Source source, String caller, long now) {
            super(source.method, caller, source.priority, now);
            this.source = source;
            runMillis = source.runMillis;
            timeoutNanos = MILLISECONDS.toNanos(source.timeoutMillis);
            patienceNanos = source.timeoutMillis > 0 ? timeoutNanos : MILLISECONDS.toNanos(source.publishedMillis);
            sheddable = source.timeoutMillis > 0 && !source.mustRun;
            bytes = source.bytes;
        }
    }

    /** One caller's calls to one method. They hang and have a long timeout, unless told otherwise. */
    final class Source {
        final String caller;
        final MethodShare method;
        Priority priority = Priority.NORMAL;
        long runMillis = HANGS;
        long timeoutMillis = 3_600_000;
        /** What is assumed of a caller that sends no timeout. Zero is for one-way calls. */
        long publishedMillis;

        boolean mustRun;
        long bytes;
        int sent;
        int served;
        int running;
        int lost;
        long threadMillis;
        private int perSecond;
        private int owed;

        private Source(String caller, MethodShare method) {
            this.caller = caller;
            this.method = method;
        }

        Source priority(Priority value) {
            priority = value;
            return this;
        }

        Source taking(long value) {
            runMillis = value;
            return this;
        }

        /** Zero makes its calls unsheddable. */
        Source timeout(long value) {
            timeoutMillis = value;
            return this;
        }

        Source bytes(long value) {
            bytes = value;
            return this;
        }

        /** Sends from now on, starting out of step with other sources. */
        Source perSecond(int value) {
            perSecond = value;
            owed = sources.size() * 137 % 1000;
            sources.add(this);
            return this;
        }

        Job send() {
            return sendAs(caller);
        }

        List<Job> send(int calls) {
            List<Job> jobs = new ArrayList<>();
            while (jobs.size() < calls) {
                jobs.add(send());
            }
            return jobs;
        }

        Job sendAs(String name) {
            Job job = new Job(this, name, now());
            sent++;
            if (scheduler.admit(job, now()) != Call.State.WAITING) {
                act(job);
            }
            actOnDecided();
            return job;
        }
    }

    Bench(int threads, int queues) {
        scheduler.setBounds(threads, queues, Long.MAX_VALUE / 16);
    }

    long now() {
        return ORIGIN + MILLISECONDS.toNanos(millis);
    }

    MethodShare method(String name) {
        return methods.computeIfAbsent(name, key -> new MethodShare(key, serviceCap, now()));
    }

    Source source(String caller, MethodShare method) {
        return new Source(caller, method);
    }

    Source source(String caller, String method) {
        return new Source(caller, method(method));
    }

    /** Has the port see a second method, after which it keeps a reserve. */
    Bench shared() {
        release(source("app", "seen").send(), false);
        return this;
    }

    void release(Job job, boolean pendingFuture) {
        job.source.running--;
        job.source.served++;
        scheduler.release(job, pendingFuture, now());
        actOnDecided();
    }

    void complete(Job job) {
        scheduler.complete(job, now());
        actOnDecided();
    }

    /** Moves the clock. As the gate does, it ticks only while calls wait. */
    void pass(long duration) {
        for (long end = millis + duration; millis < end; ) {
            millis++;
            sources.forEach(source -> source.threadMillis += source.running);
            while (!ending.isEmpty() && ending.peek().endsAt <= millis) {
                release(ending.remove(), false);
            }
            for (Source source : sources) {
                for (source.owed += source.perSecond; source.owed >= 1000; source.owed -= 1000) {
                    source.send();
                }
            }
            if (millis % TICK_MILLIS == 0 && scheduler.waiting() > 0) {
                scheduler.tick(now());
                actOnDecided();
            }
        }
    }

    /** Lets the load settle, and then counts for ten seconds. */
    void measure() {
        pass(3000);
        sources.forEach(source -> source.threadMillis = 0);
        pass(10_000);
    }

    /** The mean number of threads that these held during {@link #measure}. */
    static double threads(List<Source> some) {
        return some.stream().mapToLong(source -> source.threadMillis).sum() / 10_000.0;
    }

    static double threads(Source one) {
        return threads(List.of(one));
    }

    private void actOnDecided() {
        Schedulers.takeDecided(scheduler).forEach(call -> act((Job) call));
    }

    private void act(Job job) {
        job.decidedAt = millis;
        if (job.state() == Call.State.RUNNING) {
            started.add(job);
            job.source.running++;
            if (job.runMillis != HANGS) {
                job.endsAt = millis + job.runMillis;
                ending.add(job);
            }
        } else {
            job.source.lost++;
        }
    }
}

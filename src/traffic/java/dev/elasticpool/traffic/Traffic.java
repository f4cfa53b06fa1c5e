package dev.elasticpool.traffic;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * A whole provider for 20 seconds: its methods and callers, what they share, a past, and one event that strikes method
 * 0. Everything that a call does follows from the seed, so the simulator and a real provider play the same case.
 *
 * @param judged how many of the methods count one by one. The rest are light ones, and count as one together.
 * @param factor how strong the event is, in a way that depends on its kind
 */
public record Traffic(
        long seed,
        List<Operation> methods,
        int judged,
        List<Resource> resources,
        Past past,
        Event event,
        double factor) {
    public static final long PAST_ENDS = 3 * Timeline.SECOND;
    public static final long EVENT_BEGINS = 6 * Timeline.SECOND;
    public static final long EVENT_ENDS = 16 * Timeline.SECOND;
    public static final long ENDS = 20 * Timeline.SECOND;

    /** Calls count from here, so the onset and the recovery are in the score. */
    public static final long JUDGED_FROM = 5 * Timeline.SECOND;

    public static final long THINK_NANOS = 200 * Timeline.MS;

    /** What a call from a cache, or one that fails at once, takes. */
    private static final long AT_ONCE_NANOS = 200_000;

    /** Something that has so many places, and that calls queue for. */
    public record Resource(Sort sort, int size) {}

    /** Whether a pool can see the handlers that wait for it. */
    public enum Sort {
        CONNECTIONS,
        REMOTE_SERVER,
        CPU
    }

    /** What happened in the first seconds. */
    public enum Past {
        CALM,
        INSTANT_ERRORS,
        AN_OVERLOAD,
        /** No call at all comes before the event. */
        COLD_START
    }

    /** What happens to method 0. In the first five, nothing need be turned away. */
    public enum Event {
        /** It takes {@code factor} of its timeout, and queues for nothing. */
        USES_MOST_OF_ITS_TIMEOUT,
        /** It gets {@code factor} calls at once. */
        A_BURST_THAT_FITS,
        /** It takes {@code factor} times as long, and queues for nothing. */
        GETS_SLOWER,
        /** It gets {@code factor} times the calls, and each first waits on one condition for most of its timeout. */
        LONG_POLLS,
        /** Its calls wait on one condition for the next batch, which the first of them leads. */
        BATCHES,
        /** It gets {@code factor} times the calls. */
        SURGES,
        QUERIES_SLOW_TENFOLD,
        CACHE_IS_EMPTIED,
        HANGS;

        public boolean isHealthy() {
            return compareTo(SURGES) < 0;
        }
    }

    /** What a handler waits for before its own work. */
    public enum Pause {
        NONE,
        POLL,
        BATCH,
        HANG
    }

    /** What one call does, in this order. */
    public record Job(
            Pause pause, long pauseNanos, long outsideNanos, long heldNanos, long nestedNanos, boolean fails) {
        /** On an idle provider. */
        public long nanos() {
            return pauseNanos + outsideNanos + heldNanos + nestedNanos;
        }
    }

    /** What the call with this number does if its handler starts at the given time. */
    public Job job(int method, int number, long now) {
        Operation of = methods.get(method);
        SplittableRandom random = random(method, number + 1);
        boolean struck = method == 0 && now >= EVENT_BEGINS && now < EVENT_ENDS;
        boolean hit = random.nextDouble() < of.cached() && !(struck && event == Event.CACHE_IS_EMPTIED);
        boolean fails = past == Past.INSTANT_ERRORS && now < PAST_ENDS;
        if (hit || fails) {
            return new Job(Pause.NONE, 0, AT_ONCE_NANOS, 0, 0, fails);
        }
        double spread = random.nextGaussian();
        double run = of.millis() * Timeline.MS * Math.exp(of.sigma() * spread - of.sigma() * of.sigma() / 2);
        double held = of.resource() < 0 ? 0 : run * (1 - of.outside());
        double outside = run - held;
        long timeout = of.timeoutMillis() * Timeline.MS;
        Pause pause = Pause.NONE;
        long pauseNanos = 0;
        switch (struck ? event : Event.SURGES) {
            case USES_MOST_OF_ITS_TIMEOUT ->
                outside += Math.max(0, factor * timeout * Math.exp(0.1 * spread) - of.millis() * Timeline.MS);
            case GETS_SLOWER -> outside += (factor - 1) * run;
            case QUERIES_SLOW_TENFOLD -> held *= 10;
            case LONG_POLLS -> {
                pause = Pause.POLL;
                pauseNanos = timeout * 7 / 10;
                outside = 10 * Timeline.MS;
                held = 0;
            }
            case BATCHES -> {
                pause = Pause.BATCH;
                pauseNanos = timeout / 3 - now % (timeout / 3);
                outside = AT_ONCE_NANOS;
                held = 0;
            }
            case HANGS -> {
                pause = Pause.HANG;
                pauseNanos = EVENT_ENDS - now;
                outside = AT_ONCE_NANOS;
                held = 0;
            }
            default -> {}
        }
        return new Job(pause, pauseNanos, (long) outside, (long) held, (long) (of.nestedMillis() * Timeline.MS), false);
    }

    /** Whether a call that is sent at this time counts. One that would be late on an idle provider does not. */
    public boolean counts(int method, int number, long sentAt) {
        return sentAt >= JUDGED_FROM
                && job(method, number, sentAt).nanos()
                        < 0.95 * methods.get(method).timeoutMillis() * Timeline.MS;
    }

    /** How many times its usual calls, or callers, a method has. */
    public double load(int method, long now) {
        if (now >= ENDS || (past == Past.COLD_START && now < EVENT_BEGINS)) {
            return 0;
        } else if (method == 0 && past == Past.AN_OVERLOAD && now < PAST_ENDS) {
            return Math.min(Generator.MOST_RATE / methods.get(0).rate(), Generator.surgeTo(1.5, methods, resources));
        }
        boolean more = event == Event.SURGES || event == Event.LONG_POLLS;
        return method == 0 && more && now >= EVENT_BEGINS && now < EVENT_ENDS ? factor : 1;
    }

    /** When a method's calls are sent, whatever becomes of them. Callers that wait for their answer come on top. */
    public long[] schedule(int method) {
        Operation of = methods.get(method);
        SplittableRandom random = random(method, 0);
        LongStream.Builder due = LongStream.builder();
        double group = of.senders() == Operation.Senders.BURSTS ? 5.5 : 1;
        long step = 100 * Timeline.MS;
        for (long from = 0; from < ENDS && of.senders() != Operation.Senders.CLOSED; from += step) {
            double gap = Timeline.SECOND * group / (of.rate() * load(method, from));
            for (double at = gap * random.nextExponential(); at < step; at += gap * random.nextExponential()) {
                for (int calls = group == 1 ? 1 : 1 + random.nextInt(10); calls > 0; calls--) {
                    due.add(from + (long) at);
                }
            }
        }
        for (int call = 0; method == 0 && event == Event.A_BURST_THAT_FITS && call < factor; call++) {
            due.add(EVENT_BEGINS);
        }
        return due.build().sorted().toArray();
    }

    /** How many of a method's callers wait for each answer before they send again. */
    public int closedCallers(int method, long now) {
        Operation of = methods.get(method);
        double cycle = (of.millis() * (1 - of.cached()) * Timeline.MS + THINK_NANOS) / Timeline.SECOND;
        return of.senders() == Operation.Senders.CLOSED ? (int) Math.ceil(of.rate() * cycle * load(method, now)) : 0;
    }

    /** The most that {@link #closedCallers} ever are. */
    public int mostClosedCallers(int method) {
        return Math.max(
                closedCallers(method, 0),
                Math.max(closedCallers(method, EVENT_BEGINS), closedCallers(method, EVENT_ENDS)));
    }

    private SplittableRandom random(int method, int number) {
        return new SplittableRandom(
                new SplittableRandom(seed).nextLong() + 1_000_003L * method + 7_777_777_777L * number);
    }

    /** About the most calls a second that it is sent. */
    public int peakRate() {
        double first = Math.max(1, Math.max(load(0, 0), load(0, EVENT_BEGINS))) - 1;
        return (int) (first * methods.get(0).rate()
                + methods.stream()
                        .mapToDouble(of -> of.rate() * (of.nestedMillis() > 0 ? 2 : 1))
                        .sum());
    }

    /** One pool of connections or one remote server, and no futures or nested calls. */
    public boolean isPlain() {
        return resources.size() == 1
                && resources.get(0).sort() != Sort.CPU
                && methods.stream().noneMatch(of -> of.kind() == Operation.Kind.FUTURE || of.nestedMillis() > 0);
    }

    /** Whether a pool can see all that calls queue for. */
    public boolean canBeSeen() {
        return methods.stream()
                .allMatch(of -> of.resource() < 0
                        || (resources.get(of.resource()).sort() == Sort.CONNECTIONS
                                && of.kind() != Operation.Kind.FUTURE));
    }

    public static String words(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "Seed %d. The past: %s. From 6 s to 16 s, method 0: %s (%.2f).",
                seed,
                words(past),
                words(event),
                factor));
        for (int index = 0; index < resources.size(); index++) {
            text.append(
                    "\n  Resource " + index + ": " + words(resources.get(index).sort()) + ", "
                            + resources.get(index).size());
        }
        for (int index = 0; index < judged; index++) {
            text.append("\n  Method " + index + ": " + methods.get(index));
        }
        return text + (methods.size() > judged ? "\n  And " + (methods.size() - judged) + " light methods" : "");
    }
}

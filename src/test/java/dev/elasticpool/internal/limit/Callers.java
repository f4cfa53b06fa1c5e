package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;

import dev.elasticpool.traffic.Step;
import dev.elasticpool.traffic.Timeline;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;

/** Sends calls to a simulated pool, and counts those answered within their timeout. */
final class Callers {
    /** A closed-loop caller thinks for this share of its timeout between calls, on average. */
    static final double THINK_SHARE = 0.2;

    private static final int LONGEST_RUN_SECONDS = 4000;

    private final int[] good = new int[LONGEST_RUN_SECONDS];
    private final int[] failed = new int[LONGEST_RUN_SECONDS];
    private final int[] goodBySending = new int[LONGEST_RUN_SECONDS];
    private final int[] failedBySending = new int[LONGEST_RUN_SECONDS];
    private final Timeline time;
    private final Endpoint pool;
    private final Step work;
    private final long timeout;
    private int active;

    Callers(Timeline time, Endpoint pool, Step work, long timeout) {
        this.time = time;
        this.pool = pool;
        this.work = work;
        this.timeout = timeout;
    }

    /** Open loop: calls arrive at random, at the rate a second given for that time, whatever the pool does. */
    Callers open(LongToDoubleFunction rate) {
        double perSecond = rate.applyAsDouble(time.due());
        if (perSecond == 0) {
            time.at(time.due() + MS, () -> open(rate));
            return this;
        }
        time.at(time.due() + time.exponential(SECOND / perSecond), () -> {
            long sent = time.due();
            pool.submit(work, timeout, served -> count(served, sent));
            open(rate);
        });
        return this;
    }

    /** Open loop as the benchmarks send it: each call at a random moment of its own slot. */
    Callers paced(LongToDoubleFunction rate) {
        double perSecond = rate.applyAsDouble(time.due());
        long slot = perSecond == 0 ? MS : (long) (SECOND / perSecond);
        if (perSecond > 0) {
            long sent = time.due() + time.within(slot);
            time.at(sent, () -> pool.submit(work, timeout, served -> count(served, sent)));
        }
        time.at(time.due() + slot, () -> paced(rate));
        return this;
    }

    /** Closed loop: each of the callers given for that time waits for an answer or its timeout, thinks, and repeats. */
    Callers closed(LongToDoubleFunction callers) {
        while (active < (int) callers.applyAsDouble(time.now())) {
            active++;
            new Turn(callers).think();
        }
        time.after(100 * MS, () -> closed(callers));
        return this;
    }

    private void count(boolean served, long sent) {
        int[] outcome = served && time.now() - sent <= timeout ? good : failed;
        outcome[(int) (time.now() / SECOND)]++;
        (outcome == good ? goodBySending : failedBySending)[(int) (sent / SECOND)]++;
    }

    /** Calls a second answered in time, between these seconds of the run. */
    double goodput(int from, int to) {
        return Arrays.stream(good, from, to).average().orElseThrow();
    }

    /** Of the calls sent between these seconds, and answered by now. */
    double percentInTime(int from, int to) {
        double inTime = Arrays.stream(goodBySending, from, to).sum();
        return 100 * inTime / (inTime + Arrays.stream(failedBySending, from, to).sum());
    }

    /** Calls refused, shed or answered late, between these seconds of the run. */
    int failures(int from, int to) {
        return Arrays.stream(failed, from, to).sum();
    }

    /** One call of a closed-loop caller. */
    private final class Turn {
        private final LongToDoubleFunction callers;
        private boolean ended;

        Turn(LongToDoubleFunction callers) {
            this.callers = callers;
        }

        void think() {
            time.at(time.due() + time.exponential(THINK_SHARE * timeout), this::send);
        }

        private void send() {
            if (active > (int) callers.applyAsDouble(time.now())) {
                active--;
                return;
            }
            long sent = time.due();
            pool.submit(work, timeout, served -> {
                count(served, sent);
                end();
            });
            if (!ended) {
                time.at(sent + timeout, this::end);
            }
        }

        private void end() {
            if (!ended) {
                ended = true;
                new Turn(callers).think();
            }
        }
    }
}

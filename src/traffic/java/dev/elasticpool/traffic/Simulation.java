package dev.elasticpool.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Plays a generated case on a pool, in virtual time. */
public final class Simulation {
    /** The values of {@code executes} that "by hand" chooses from, beside none and those near the resource's size. */
    private static final int[] CAPS = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 160};

    /** The index by which a pool is told of a nested call. */
    public static final int NESTED = -1;

    /** A provider's pool. */
    public interface Pool {
        /** Runs the step, or not. {@code reply} hears which, when the caller would. */
        void submit(int method, Step step, Consumer<Boolean> reply);
    }

    /** The best {@code executes} for method 0, or 0 for none, and what it gives. */
    public record ByHand(int cap, Score score) {}

    private final Traffic traffic;
    private final Timeline time;
    private final Pool pool;
    private final Score score;
    private final List<LongFunction<Step>> resources = new ArrayList<>();
    private final int[] numbers;
    private final Object condition = new Object();
    private long batchEndsAt;

    private Simulation(Traffic traffic, Function<Timeline, Pool> pools) {
        this.traffic = traffic;
        time = new Timeline(traffic.seed());
        pool = pools.apply(time);
        score = new Score(traffic);
        numbers = new int[traffic.methods().size()];
        for (Traffic.Resource resource : traffic.resources()) {
            Permits permits = new Permits(time, resource.size(), resource.sort() == Traffic.Sort.CONNECTIONS);
            Processors cores = new Processors(time, resource.size());
            resources.add(
                    resource.sort() == Traffic.Sort.CPU
                            ? cores::computeExactly
                            : nanos -> permits.hold(Step.exactly(time, nanos)));
        }
    }

    public static Score play(Traffic traffic, Function<Timeline, Pool> pools) {
        return new Simulation(traffic, pools).play();
    }

    /** Dubbo's default pool, with {@code executes} on method 0 unless the cap is 0. */
    public static Score fixed(Traffic traffic, int cap) {
        return play(traffic, time -> new FixedPool(traffic, time, cap));
    }

    public static ByHand byHand(Traffic traffic) {
        ByHand best = new ByHand(0, fixed(traffic, 0));
        int resource = traffic.methods().get(0).resource();
        int size = resource < 0 ? 1 : traffic.resources().get(resource).size();
        for (int cap : IntStream.concat(IntStream.of(CAPS), IntStream.rangeClosed(size - 3, size + 2))
                .filter(each -> each > 0)
                .distinct()
                .toArray()) {
            Score score = best.score.mean() == 100 ? best.score : fixed(traffic, cap);
            best = score.mean() > best.score.mean() ? new ByHand(cap, score) : best;
        }
        return best;
    }

    private Score play() {
        for (int index = 0; index < numbers.length; index++) {
            int method = index;
            for (long due : traffic.schedule(method)) {
                time.at(due, () -> send(method, () -> {}));
            }
            for (int caller = 0; caller < traffic.mostClosedCallers(method); caller++) {
                think(method, caller);
            }
        }
        time.runUntil(Traffic.ENDS + 5 * Timeline.SECOND);
        return score;
    }

    private void think(int method, int caller) {
        time.after(time.exponential(Traffic.THINK_NANOS), () -> {
            if (caller < traffic.closedCallers(method, time.now())) {
                send(method, () -> think(method, caller));
            } else if (time.now() < Traffic.ENDS) {
                think(method, caller);
            }
        });
    }

    private void send(int method, Runnable then) {
        int number = numbers[method]++;
        long sentAt = time.now();
        boolean[] ended = {false};
        Consumer<Boolean> end = served -> {
            if (!ended[0]) {
                ended[0] = true;
                score.add(method, number, sentAt, served);
                then.run();
            }
        };
        time.after(traffic.methods().get(method).timeoutMillis() * Timeline.MS, () -> end.accept(false));
        pool.submit(
                method,
                done -> handler(method, traffic.job(method, number, time.now()), () -> end.accept(false))
                        .start(done),
                end);
    }

    private Step handler(int method, Traffic.Job job, Runnable fail) {
        Step step = pause(job).then(Step.exactly(time, job.outsideNanos()));
        if (job.heldNanos() > 0) {
            step = step.then(
                    resources.get(traffic.methods().get(method).resource()).apply(job.heldNanos()));
        }
        return job.nestedNanos() == 0
                ? step
                : step.then(done -> {
                    Runnable wake = time.park(new Object(), done);
                    pool.submit(NESTED, Step.exactly(time, job.nestedNanos()), served -> {
                        if (!served) {
                            fail.run();
                        }
                        wake.run();
                    });
                });
    }

    private Step pause(Traffic.Job job) {
        long endsAt = time.now() + job.pauseNanos();
        boolean leads = job.pause() == Traffic.Pause.BATCH && endsAt != batchEndsAt;
        batchEndsAt = leads ? endsAt : batchEndsAt;
        boolean parks = job.pause() == Traffic.Pause.POLL || (job.pause() == Traffic.Pause.BATCH && !leads);
        return job.pause() == Traffic.Pause.NONE
                ? Runnable::run
                : done -> time.at(endsAt, time.park(parks ? condition : null, done));
    }
}

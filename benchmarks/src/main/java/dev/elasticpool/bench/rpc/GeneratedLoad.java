package dev.elasticpool.bench.rpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.traffic.Operation;
import dev.elasticpool.traffic.Score;
import dev.elasticpool.traffic.Timeline;
import dev.elasticpool.traffic.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Sends the calls of a generated case to one port, and scores them. */
final class GeneratedLoad implements AutoCloseable {
    private static final Map<Operation.Kind, String> METHODS =
            Map.of(Operation.Kind.VALUE, "first", Operation.Kind.VOID, "tell", Operation.Kind.FUTURE, "later");

    final Score score;

    private final Traffic traffic;
    private final List<Caller> callers = new ArrayList<>();

    // Only the sender's thread uses these.
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    private final SplittableRandom random;
    private final int[] numbers;
    private long origin;

    GeneratedLoad(Traffic traffic, Caller.Address address) {
        this.traffic = traffic;
        score = new Score(traffic);
        random = new SplittableRandom(traffic.seed());
        numbers = new int[traffic.methods().size()];
        for (Operation of : traffic.methods()) {
            callers.add(new Caller(
                    address.inGroup(GeneratedProvider.groupOf(address.group(), callers.size())),
                    Flow.of(METHODS.get(of.kind()), of.application(), of.timeoutMillis()),
                    Caller.Routing.DIRECT));
        }
    }

    /** Returns how long it takes until every call has ended. */
    long begin() {
        origin = System.nanoTime();
        sender.execute(() -> {
            for (int index = 0; index < numbers.length; index++) {
                int method = index;
                for (long due : traffic.schedule(method)) {
                    at(due, () -> send(method, due));
                }
                for (int caller = 0; caller < traffic.mostClosedCallers(method); caller++) {
                    think(method, caller);
                }
            }
        });
        return Traffic.ENDS
                + 100 * Timeline.MS
                + traffic.methods().stream()
                        .mapToLong(of -> of.timeoutMillis() * Timeline.MS)
                        .max()
                        .orElseThrow();
    }

    private void think(int method, int caller) {
        long due = now() + (long) (Traffic.THINK_NANOS * random.nextExponential());
        at(due, () -> {
            if (caller < traffic.closedCallers(method, due)) {
                send(method, due).thenRunAsync(() -> think(method, caller), sender);
            } else if (due < Traffic.ENDS) {
                think(method, caller);
            }
        });
    }

    /** The time counts from when the call was due, so a stall of the sender hides nothing. */
    private CompletableFuture<?> send(int method, long due) {
        int number = numbers[method]++;
        long timeout = traffic.methods().get(method).timeoutMillis() * Timeline.MS;
        return callers.get(method).call(number).orTimeout(timeout, NANOSECONDS).handle((result, failure) -> {
            score.add(method, number, due, failure == null && now() - due <= timeout);
            return null;
        });
    }

    private void at(long due, Runnable step) {
        sender.schedule(step, due - now(), NANOSECONDS);
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    @Override
    public void close() {
        sender.shutdownNow();
        callers.forEach(Caller::close);
    }
}

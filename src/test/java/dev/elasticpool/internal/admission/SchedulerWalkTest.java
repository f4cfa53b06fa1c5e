package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.internal.admission.Call.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes random steps, and after each checks the invariants at the top of {@link Scheduler} against its own books. */
class SchedulerWalkTest {
    private static final long MOST_BYTES = 2000;

    private final Cap service = new Cap();
    private final List<MethodShare> methods = IntStream.range(0, 5)
            .mapToObj(i -> new MethodShare("m" + i, i < 2 ? service : new Cap(), 0))
            .toList();
    private final List<Call> undecided = new ArrayList<>();
    private final List<Call> running = new ArrayList<>();
    private final List<Call> pending = new ArrayList<>();
    private long now = Long.MAX_VALUE - MILLISECONDS.toNanos(500);
    private final Scheduler scheduler = Schedulers.fair(now);
    private Random random;
    private int threads;
    private int queues;
    private boolean fair = true;

    static LongStream seeds() {
        long first = Long.getLong("property.seed", 1);
        return LongStream.range(first, first + 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theInvariantsHold(long seed) {
        random = new Random(seed);
        resize();
        for (int step = 0; step < 1500; step++) {
            now += random.nextInt(5_000_000);
            step();
            book();
        }
        while (!running.isEmpty() || !pending.isEmpty() || !undecided.isEmpty()) {
            running.forEach(call -> scheduler.release(call, false, now));
            pending.forEach(call -> scheduler.complete(call, now));
            running.clear();
            pending.clear();
            tick();
            assertThat(undecided.isEmpty() || !running.isEmpty())
                    .as("no call is stranded")
                    .isTrue();
        }
        assertThat(scheduler.running()).isZero();
        assertThat(service.inFlight).isZero();
        assertThat(methods)
                .allMatch(method -> method.cap.inFlight == 0 && method.waiting == 0 && method.busyLanes == 0);
    }

    private void step() {
        int choice = random.nextInt(100);
        if (choice < 50) {
            arrive();
        } else if (choice < 75) {
            takeOne(running, call -> {
                boolean future = random.nextInt(4) == 0;
                scheduler.release(call, future, now);
                scheduler.release(call, false, now);
                if (future) {
                    pending.add(call);
                }
            });
        } else if (choice < 83) {
            takeOne(pending, call -> {
                scheduler.complete(call, now);
                scheduler.complete(call, now);
            });
        } else if (choice < 94) {
            tick();
        } else if (choice < 96) {
            takeOne(
                    new ArrayList<>(undecided),
                    call -> assertThat(scheduler.remove(call, State.WITHDRAWN, now))
                            .isTrue());
            running.forEach(
                    call -> assertThat(scheduler.remove(call, State.SHED, now)).isFalse());
        } else if (choice < 97) {
            resize();
        } else if (choice < 99) {
            Cap cap = random.nextBoolean() ? service : methods.get(random.nextInt(methods.size())).cap;
            cap.most = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(4);
        } else {
            fair = !fair;
            scheduler.setFair(fair, now);
        }
    }

    private void resize() {
        threads = 1 + random.nextInt(20);
        queues = random.nextInt(30);
        scheduler.setBounds(threads, queues, MOST_BYTES);
    }

    private void arrive() {
        Call call = new Call(
                methods.get(random.nextInt(methods.size())),
                "app" + random.nextInt(5),
                Priority.values()[random.nextInt(3)],
                now);
        call.timeoutNanos = MILLISECONDS.toNanos(20 + random.nextInt(500));
        call.patienceNanos = random.nextBoolean() ? call.timeoutNanos : 0;
        call.sheddable = random.nextInt(4) > 0;
        call.bytes = random.nextInt(200);
        undecided.add(call);
        State state = scheduler.admit(call, now);
        if (call.state() == State.WAITING) {
            assertThat(scheduler.waiting()).isLessThanOrEqualTo(queues);
            assertThat(scheduler.waitingBytes()).isLessThanOrEqualTo(MOST_BYTES);
        }
        book(state == State.WAITING ? null : call);
    }

    private void tick() {
        scheduler.tick(now);
        book();
        scheduler.tick(now);
        assertThat(scheduler.takeDecided()).as("left undone by a tick").isNull();
        for (Call call : undecided) {
            assertThat(call.sheddable && now - call.arrivedAt >= call.timeoutNanos)
                    .as("overdue")
                    .isFalse();
            boolean capped = fair
                    && (inFlight(call.method.cap) >= call.method.cap.most
                            || inFlight(call.method.serviceCap) >= call.method.serviceCap.most);
            boolean calm = running.size() == 0 || running.size() < (fair ? threads / 4 : threads);
            assertThat(calm && !capped).as("waits on a calm pool").isFalse();
        }
    }

    private void takeOne(List<Call> calls, Consumer<Call> action) {
        if (!calls.isEmpty()) {
            action.accept(calls.remove(random.nextInt(calls.size())));
        }
    }

    private void book() {
        book(null);
    }

    private void book(Call newcomer) {
        List<Call> decided = Schedulers.takeDecided(scheduler);
        if (newcomer != null) {
            decided.add(newcomer);
        }
        for (Call call : decided) {
            assertThat(undecided.remove(call)).as("one outcome").isTrue();
            if (call.state() == State.RUNNING) {
                running.add(call);
                assertThat(running.size()).isLessThanOrEqualTo(threads);
                if (fair) {
                    assertThat(inFlight(call.method.cap)).isLessThanOrEqualTo(call.method.cap.most);
                    assertThat(inFlight(call.method.serviceCap)).isLessThanOrEqualTo(call.method.serviceCap.most);
                }
                assertThat(undecided.stream()
                                .anyMatch(other ->
                                        (!fair || other.lane() == call.lane()) && other.arrivedAt - call.arrivedAt < 0))
                        .as("overtook a call of its lane, with fair shares %s", fair)
                        .isFalse();
            } else if (!call.sheddable) {
                assertThat(call.state() == State.SHED || (call.state() == State.REFUSED && call != newcomer))
                        .as("dropped although it is not sheddable")
                        .isFalse();
            }
        }
        assertThat(undecided.stream().allMatch(call -> call.state() == State.WAITING))
                .isTrue();
        assertThat(scheduler.waiting()).isEqualTo(undecided.size());
        assertThat(scheduler.running()).isEqualTo(running.size());
        assertThat(scheduler.waitingBytes())
                .isEqualTo(undecided.stream().mapToLong(call -> call.bytes).sum());
    }

    private long inFlight(Cap cap) {
        return List.of(running, pending).stream()
                .flatMap(List::stream)
                .filter(call -> call.method.cap == cap || call.method.serviceCap == cap)
                .count();
    }
}

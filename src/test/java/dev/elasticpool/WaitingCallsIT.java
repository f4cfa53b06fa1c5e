package dev.elasticpool;

import static dev.elasticpool.fixture.Calls.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elasticpool.fixture.Backlog;
import dev.elasticpool.fixture.Caller;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.GrpcClient;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Reply;
import dev.elasticpool.fixture.RestClient;
import dev.elasticpool.fixture.Work;
import dev.elasticpool.internal.gate.Gates;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.stream.StreamObserver;
import org.apache.dubbo.config.MethodConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of each kind of call that finds the only thread taken. Each test has a fresh port. */
@ParameterizedClass
@ValueSource(strings = {"dubbo", "tri"})
@Tag("slow")
class WaitingCallsIT {
    private static final String EXHAUSTED = "Thread pool is EXHAUSTED!";
    private static final String SHED = "Call shed:";
    private static final String PRIORITY = "call-priority";

    private static Cluster cluster;
    private static Provider host;
    private static Caller caller;

    @Parameter
    private String protocol;

    private Provider provider;
    private Work work;

    @BeforeParameterizedClassInvocation
    static void start(String protocol) {
        cluster = new Cluster();
        host = cluster.provider(protocol, "eager").start();
        caller = cluster.caller();
    }

    @AfterParameterizedClassInvocation
    static void stop() throws IOException {
        cluster.close();
    }

    @Test
    void aHigherPriorityGoesFirstAndAnUnknownOneIsNormal() {
        open(100);

        assertPrioritiesHold(value -> Backlog.with(PRIORITY, value, () -> work.echo(value)));
    }

    @Test
    void aGrpcClientSendsItsPriorityAsMetadata() {
        assumeTriple();
        open(100);

        try (GrpcClient client = new GrpcClient(provider)) {
            assertPrioritiesHold(value -> client.echoWith(PRIORITY, value, value));
        }
    }

    @Test
    void aRestClientSendsItsPriorityAsAHeader() {
        assumeTriple();
        open(100);

        assertPrioritiesHold(value -> RestClient.call(provider, "echo", value, PRIORITY, value));
    }

    private void assertPrioritiesHold(Function<String, Object> call) {
        jam();
        List<CompletableFuture<Object>> calls = List.of("low", "urgent", "normal", "9", "critical").stream()
                .map(value -> Backlog.add(provider, () -> call.apply(value)))
                .toList();

        provider.work().release();

        Calls.answers(calls);
        assertThat(provider.work().handled()).endsWith("critical", "urgent", "normal", "9", "low");
    }

    @Test
    void aMethodsPriorityBeatsItsServicesWhichBeatsTheCallers() {
        open(100, PRIORITY, "low", "repeat." + PRIORITY, "normal");
        jam();
        List<CompletableFuture<String>> calls = List.of(
                Backlog.add(provider, () -> Backlog.with(PRIORITY, "normal", () -> work.echo("first"))),
                Backlog.add(provider, () -> Backlog.with(PRIORITY, "critical", () -> work.echo("second"))),
                Backlog.add(provider, () -> Backlog.with(PRIORITY, "low", () -> work.repeat("method"))));

        provider.work().release();

        Calls.answers(calls);
        assertThat(provider.work().handled()).endsWith("method", "first", "second");
    }

    /** A busy machine can delay the error past the timeout, so the caller tries until it hears one. */
    @Test
    void aCallHearsBeforeItsDeadlineWhileEveryHandlerIsStuck() {
        open(100);
        Work hasty = caller.of(provider, reference -> reference.setTimeout(500));
        jam();

        eventually()
                .untilAsserted(
                        () -> assertThatThrownBy(() -> hasty.echo("late")).hasMessageContaining(SHED));

        assertThat(provider.work().held()).isOne();
        drain();
        assertThat(provider.work().handled()).doesNotContain("late");
    }

    @Test
    void aCancelledGrpcCallLeavesTheQueueAndItsNeighbourStays() {
        assumeTriple();
        open(100);
        try (GrpcClient client = new GrpcClient(provider)) {
            jam();
            Future<?> cancelled = client.startEcho("cancelled");
            Backlog.awaitWaiting(provider, 1);
            CompletableFuture<String> neighbour = Backlog.add(provider, () -> client.echo("neighbour"));

            cancelled.cancel(true);

            Backlog.awaitWaiting(provider, 1);
            drain();
            assertThat(neighbour.join()).isEqualTo("neighbour");
            assertThat(provider.work().handled()).doesNotContain("cancelled");
        }
    }

    @Test
    void aVoidMethodTakesItsTurnAndCanBeRefusedOnArrival() {
        open(1);
        jam();
        CompletableFuture<String> accepted = Backlog.add(provider, () -> Jam.hurried(() -> record("accepted")));

        assertThatThrownBy(() -> record("refused")).hasMessageContaining(EXHAUSTED);
        assertThatThrownBy(() -> Backlog.with(PRIORITY, "critical", () -> work.echo("refused")))
                .hasMessageContaining(EXHAUSTED);

        assertOnlyTheAcceptedCallRuns();
        accepted.join();
    }

    @Test
    void aVoidMethodOptsInToShedding() {
        open(100, "record.shed-late", "true");
        jam();

        assertThatThrownBy(() -> Jam.hurried(() -> record("late"))).hasMessageContaining(SHED);

        drain();
        assertThat(provider.work().handled()).doesNotContain("late");
    }

    @Test
    void aOneWayCallTakesItsTurnAndCanBeRefusedOnArrival() {
        assumeTrue(protocol.equals("dubbo"), "Triple has no one-way calls");
        open(1);
        MethodConfig method = new MethodConfig();
        method.setName("echo");
        method.setReturn(false);
        Work oneWay = caller.of(provider, reference -> reference.addMethod(method));
        jam();
        Backlog.add(provider, () -> Jam.hurried(() -> oneWay.echo("accepted")));

        oneWay.echo("refused");

        eventually().until(() -> provider.pool().getStatistics().refused() == 1);
        assertOnlyTheAcceptedCallRuns();
    }

    @ParameterizedTest(name = "two-way: {0}")
    @ValueSource(booleans = {false, true})
    void aStreamTakesItsTurnAndCanBeRefusedOnArrival(boolean twoWay) {
        assumeTriple();
        open(1);
        jam();
        CompletableFuture<Reply> accepted = Backlog.add(provider, () -> Jam.hurried(() -> stream(twoWay, "accepted")));

        assertThatThrownBy(stream(twoWay, "refused")::await).hasMessageContaining(EXHAUSTED);

        assertOnlyTheAcceptedCallRuns();
        assertThat(accepted.join().await()).isEqualTo("accepted");
    }

    private void assertOnlyTheAcceptedCallRuns() {
        assertThat(provider.work().handled()).endsWith("hung");
        eventually().until(() -> Gates.waitingOver(2 * Jam.SHORT_TIMEOUT_MILLIS, provider.pool()) == 1);
        drain();
        eventually().untilAsserted(() -> assertThat(provider.work().handled()).endsWith("hung", "accepted"));
    }

    @ParameterizedTest
    @CsvSource({"tea, tea", "fail, java.lang.IllegalArgumentException: Out of stock"})
    void aCallThatWaitedBringsBackItsAttachmentsAndException(String id, String outcome) {
        open(100);
        Supplier<String> call = () -> {
            String answer;
            try {
                answer = Backlog.with("order", "17", () -> work.receipt(id));
            } catch (IllegalArgumentException e) {
                answer = e.toString();
            }
            return answer + ", receipt " + RpcContext.getClientResponseContext().getAttachment("receipt");
        };
        String atOnce = Calls.start(call).join();
        jam();

        CompletableFuture<String> waited = Backlog.add(provider, call);
        drain();

        assertThat(waited.join()).isEqualTo(outcome + ", receipt 17");
        // Triple drops the attachments of a handler that throws at once, though not of one that fails later.
        boolean dropped = protocol.equals("tri") && id.equals("fail");
        assertThat(atOnce).isEqualTo(outcome + ", receipt " + (dropped ? null : "17"));
    }

    @ParameterizedTest(name = "fair-share={0}")
    @ValueSource(strings = {"true", "false"})
    void aFullQueueGivesErrorsOnAConnectionThatStaysUp(String fair) {
        assumeTriple();
        open(port(1, 1).parameter("fair-share", fair));
        Work patient = caller.of(provider, reference -> reference.setTimeout(30_000));
        patient.echo("connected");
        InetSocketAddress connection = provider.work().lastCaller();
        CompletableFuture<String> queued = fill();

        Calls.answers(Calls.start(8, i -> {
            for (int call = 0; call < 40; call++) {
                assertThatThrownBy(() -> patient.echo("refused")).hasMessageContaining(EXHAUSTED);
            }
            return i;
        }));

        drain();
        assertThat(queued.join()).isEqualTo("queued");
        assertThat(patient.echo("after")).isEqualTo("after");
        assertThat(provider.work().lastCaller()).isNotNull().isEqualTo(connection);
        assertThat(provider.pool().getStatistics().refused()).isEqualTo(320);
    }

    @ParameterizedTest(name = "fair-share={0}")
    @ValueSource(strings = {"true", "false"})
    void aRefusedRestCallGetsAStatusThatSaysSo(String fair) {
        assumeTriple();
        open(port(1, 1).parameter("fair-share", fair));
        fill();

        HttpResponse<String> response = RestClient.call(provider, "echo", "refused");

        assertThat(response.statusCode()).as(response.body()).isIn(503, 429);
        assertThat(response.body()).contains(EXHAUSTED);
        drain();
    }

    /** Each try waits 300 ms of its 1 s, which leaves too little for a method that takes 900 ms. */
    @ParameterizedTest(name = "fair-share={0}")
    @ValueSource(strings = {"true", "false"})
    void aMethodThatWasSlowAndIsQuickAgainIsServedAgain(String fair) {
        open(port(200, 100).parameter("fair-share", fair));
        Calls.answers(Calls.start(64, i -> work.pause(900)));
        provider.pool().setMaximumPoolSize(1);

        eventually().until(this::aQuickCallIsServedAfterAWait);
    }

    private boolean aQuickCallIsServedAfterAWait() {
        Jam jam = new Jam(provider);
        CompletableFuture<Integer> call =
                Calls.start(() -> Backlog.with(CommonConstants.TIMEOUT_ATTACHMENT_KEY, "1000", () -> work.pause(2)));
        jam.outlast(1, 300);
        return catchThrowable(call::join) == null;
    }

    private static Provider port(int threads, int queues) {
        return host.anotherPort("eager").sized(threads, queues).parameter("fair-share", "true");
    }

    /** {@code parameters} are the service's keys and values in turn. */
    private void open(int queues, String... parameters) {
        Provider port = port(1, queues);
        for (int i = 0; i < parameters.length; i += 2) {
            port.serviceParameter(parameters[i], parameters[i + 1]);
        }
        open(port);
    }

    private void open(Provider port) {
        provider = port.start();
        work = caller.of(provider);
        work.threadName();
    }

    private void jam() {
        provider.awaitIdle();
        Backlog.hang(provider, work, 1);
        provider.work().awaitHeld(1);
    }

    /** Takes the thread, and the one place in the queue with a call that gives way to none. */
    private CompletableFuture<String> fill() {
        jam();
        CompletableFuture<String> call = Calls.start(() -> record("queued"));
        Backlog.awaitWaiting(provider, 1);
        return call;
    }

    private void drain() {
        provider.work().release();
        provider.awaitIdle();
    }

    private String record(String id) {
        work.record(id);
        return id;
    }

    private Reply stream(boolean twoWay, String id) {
        Reply reply = new Reply();
        if (twoWay) {
            StreamObserver<String> requests = work.chat(reply);
            requests.onNext(id);
            requests.onCompleted();
        } else {
            work.stream(id, reply);
        }
        return reply;
    }

    private void assumeTriple() {
        assumeTrue(protocol.equals("tri"), "Only Triple has this");
    }
}

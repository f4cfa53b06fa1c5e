package dev.elasticpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.StringValue;
import dev.elasticpool.dubbo.compat.Receipt;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Echoing;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.TripleTimer;
import dev.elasticpool.fixture.Work;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.RpcInvocation;
import org.apache.dubbo.rpc.TriRpcStatus;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether Dubbo's default failover takes a shed call to a second provider. */
@Tag("slow")
class SheddingFailoverIT {
    private static final int RETRIES = 2;
    private static final int GIVE_UP_MILLIS = 2000;

    @AutoClose
    private final Cluster cluster = new Cluster();

    private Provider first;
    private Provider second;

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void aConsumerWithTheJarRetriesOnTheOtherProvider(String protocol) {
        Work consumer = start(protocol, provider -> {});

        assertThat(Calls.answers(Jam.lateCalls(first, consumer, 1))).containsExactly("late");

        assertThat(first.pool().getStatistics().shed()).isOne();
        assertThat(first.work().handled()).doesNotContain("late");
        assertThat(second.work().handled()).containsExactly("late");
    }

    @Test
    void aProtobufCallIsRetriedToo() {
        Work consumer = start("tri", provider -> {});

        assertThat(Jam.delay(first, () -> Jam.hurried(() -> consumer.echoProto(StringValue.of("late"))))
                        .join()
                        .getValue())
                .isEqualTo("late");

        assertThat(first.work().handled()).doesNotContain("late");
        assertThat(second.work().handled()).containsExactly("late");
    }

    @Test
    void aHandlerThatRanAndPassedOnAShedErrorIsNotRunAgain() {
        Provider downstream = cluster.provider("tri", "eager")
                .sized(1, 10)
                .service(service -> service.setRegister(false))
                .start();
        Work next = cluster.consumer(reference -> reference.setUrl(downstream.directUrl()));
        next.echo("connected");
        AtomicInteger runs = new AtomicInteger();
        Work consumer = start(
                "tri",
                provider -> provider.service(service -> service.setRef(Echoing.work(() -> {
                    runs.incrementAndGet();
                    return Jam.hurried(() -> next.echo("late"));
                }))));

        assertThatThrownBy(Jam.delay(downstream, () -> consumer.echo("outer"))::join)
                .hasMessageContaining("Call shed:");
        assertThat(runs).hasValue(1);
    }

    /** What a provider without the jar passes on still has its receipt, which names another caller. */
    @Test
    void aReceiptForAnotherCallerIsNotRetried() {
        RpcInvocation others = new RpcInvocation();
        others.setMethodName("echo");
        others.setAttachment("remote.application", "another");
        AtomicInteger runs = new AtomicInteger();
        Work consumer = start(
                "tri",
                provider -> provider.service(service -> service.setRef(Echoing.work(() -> {
                    runs.incrementAndGet();
                    throw new RpcException(
                            RpcException.NETWORK_EXCEPTION, "Call shed:" + Receipt.of(Work.class.getName(), others));
                }))));

        assertThatThrownBy(() -> consumer.echo("outer")).hasMessageEndingWith("Call shed:");
        assertThat(runs).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void withNoReplyAShedCallTimesOutAndIsRetriedAsOnStockDubbo(String protocol) {
        start(protocol, provider -> provider.sized(1, 10).parameter("shed-reply", "false"));
        Work consumer = cluster.consumer(reference -> {
            reference.setRetries(RETRIES);
            reference.setTimeout(GIVE_UP_MILLIS);
        });
        Calls.eventually().ignoreExceptions().until(() -> consumer.threadName().contains(first.port() + "-thread-"));
        long start = System.nanoTime();

        assertThat(TripleTimer.heldWhile(() -> Calls.answers(Jam.lateCalls(first, consumer, 1))))
                .containsExactly("late");

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(GIVE_UP_MILLIS));
        assertThat(first.pool().getStatistics().shed()).isOne();
        assertThat(first.work().handled()).doesNotContain("late");
    }

    /**
     * Failover retries what an invoker throws, and Triple's invoker returns every answer as a result. If a later Dubbo
     * fails this test, shedding should send the error that it retries.
     */
    @Test
    void noErrorThatATripleProviderCanSendIsRetried() {
        AtomicReference<RuntimeException> answer = new AtomicReference<>();
        AtomicInteger attempts = new AtomicInteger();
        Work failing = Echoing.work(() -> {
            attempts.incrementAndGet();
            throw answer.get();
        });
        Work consumer = start("tri", provider -> provider.sized(10, 10).service(service -> service.setRef(failing)));

        // An ordinary method's error travels as a serialised exception.
        for (int code = RpcException.UNKNOWN_EXCEPTION; code <= RpcException.AUTHORIZATION_EXCEPTION; code++) {
            answer.set(new RpcException(code, "code " + code));
            assertThatThrownBy(() -> consumer.echo("fails")).hasMessageContaining("code " + code);
            assertThat(attempts.getAndSet(0)).as("attempts after code %s", code).isOne();
        }
        // A protobuf method's error travels as a gRPC status.
        for (TriRpcStatus.Code code : EnumSet.complementOf(EnumSet.of(TriRpcStatus.Code.OK))) {
            answer.set(TriRpcStatus.fromCode(code).asException());
            assertThatThrownBy(() -> consumer.echoProto(StringValue.of("fails")))
                    .hasMessageContaining(code.name());
            assertThat(attempts.getAndSet(0)).as("attempts after %s", code).isOne();
        }
    }

    /** The second provider has no weight, so only a retry goes to it. */
    private Work start(String protocol, Consumer<Provider> customise) {
        first = cluster.provider(protocol, "eager").sized(1, 1);
        second = cluster.provider(protocol, "eager").service(service -> service.setWeight(0));
        for (Provider provider : List.of(first, second)) {
            customise.accept(provider);
            provider.start();
        }
        Work consumer = cluster.consumer(reference -> reference.setRetries(RETRIES));
        first.awaitIdle();
        assertThat(consumer.threadName()).contains(first.port() + "-thread-");
        return consumer;
    }
}

package dev.elasticpool;

import static dev.elasticpool.ElasticErrors.wasNotRun;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Echoing;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.TripleTimer;
import dev.elasticpool.fixture.Work;
import dev.elasticpool.internal.gate.Gates;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.TimeoutCountDown;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a caller and a handler are told of a call that had to wait. */
@ParameterizedClass
@ValueSource(strings = {"dubbo", "tri"})
@Tag("slow")
public class TruthfulErrorsIT {
    @AutoClose
    private final Cluster cluster = new Cluster();

    private final String protocol;

    TruthfulErrorsIT(String protocol) {
        this.protocol = protocol;
    }

    private Provider shedding(int queues) {
        return cluster.provider(protocol, "eager").sized(1, queues);
    }

    private Work callerOf(Provider provider) {
        Work consumer = cluster.consumer(reference -> reference.setUrl(provider.directUrl()));
        consumer.threadName();
        return consumer;
    }

    @Test
    void aShedCallWasNotRun() {
        Provider provider = shedding(10).start();

        Throwable error =
                catchThrowable(Jam.lateCalls(provider, callerOf(provider), 1).get(0)::join);

        assertThat(error).hasMessageContaining("Call shed:");
        assertThat(wasNotRun(error)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void aRefusedCallWasNotRunWhateverItsKind(String fairShare) {
        Provider provider = shedding(0).parameter("fair-share", fairShare).start();
        Work consumer = callerOf(provider);
        new Jam(provider);

        assertThat(wasNotRun(catchThrowable(() -> consumer.echo("value")))).isTrue();
        assertThat(wasNotRun(catchThrowable(() -> consumer.record("void")))).isTrue();
        assertThat(wasNotRun(catchThrowable(() -> consumer.promise("future").join())))
                .isTrue();
        assertThat(provider.work().handled()).containsExactly("jam");
    }

    @Test
    void aHandlerThatPassesOnAShedErrorHasRunAndNoWordSaysOtherwise() {
        Provider downstream = shedding(10).start();
        Work next = callerOf(downstream);
        Work consumer = callerOf(shedding(10)
                .service(service -> service.setRef(Echoing.work(() -> Jam.hurried(() -> next.echo("late")))))
                .start());

        Throwable error = catchThrowable(Jam.delay(downstream, () -> consumer.echo("outer"))::join);

        assertThat(error.getMessage()).contains("Call shed:").doesNotContainPattern("(?i)not run|safe to retry");
        assertThat(wasNotRun(error)).isFalse();
    }

    @Test
    void aCallThatTimedOutOrFailedMayHaveRun() {
        Provider provider = shedding(10).start();
        Work consumer = callerOf(provider);

        assertThat(wasNotRun(catchThrowable(() -> consumer.receipt("fail")))).isFalse();
        RpcContext.getClientAttachment().setAttachment("timeout", "200");
        assertThat(wasNotRun(catchThrowable(() -> consumer.hold("slow")))).isFalse();
    }

    @Test
    void aRetryThatIsRefusedAfterAnAttemptThatRanMayHaveRun() {
        Provider provider = shedding(0).start();
        Work consumer = cluster.consumer(reference -> {
            reference.setRetries(1);
            reference.setTimeout(2000);
        });
        Calls.eventually().ignoreExceptions().until(() -> !consumer.threadName().isEmpty());
        provider.awaitIdle();

        Throwable error = TripleTimer.heldWhile(() -> catchThrowable(() -> consumer.hold("once")));

        assertThat(provider.work().handled()).containsExactly("once");
        assertThat(error).hasMessageContaining("EXHAUSTED");
        assertThat(wasNotRun(error)).isFalse();
    }

    @Test
    void aVoidCallIsRefusedOnArrivalOnceThePoolHasStoodStillForItsTimeout() {
        Provider provider = shedding(1000).start();
        Work consumer = callerOf(provider);
        Jam jam = new Jam(provider);
        CompletableFuture<String> accepted = Calls.start(() -> Jam.hurried(() -> {
            consumer.record("accepted");
            return "served";
        }));
        Calls.eventually().until(() -> Gates.waitingOver(2 * Jam.SHORT_TIMEOUT_MILLIS, provider.pool()) == 1);

        Throwable error = catchThrowable(() -> Jam.hurried(() -> {
            consumer.record("refused");
            return "served";
        }));
        jam.outlast(1);

        assertThat(error).hasMessageContaining("Thread pool is EXHAUSTED!");
        assertThat(wasNotRun(error)).isTrue();
        assertThat(accepted.join()).isEqualTo("served");
        assertThat(provider.work().handled()).containsExactly("jam", "accepted");
    }

    @Test
    void aHandlersCountdownLeavesOutTheTimeThatItsCallWaited() {
        Callable<String> left = () -> {
            Object countdown = RpcContext.getServerAttachment().getObjectAttachment(CommonConstants.TIME_COUNTDOWN_KEY);
            return "" + ((TimeoutCountDown) countdown).timeRemaining(MILLISECONDS);
        };
        Provider provider = shedding(10)
                .service(service -> service.setRef(Echoing.work(left)))
                .start();
        Work consumer = callerOf(provider);
        Jam jam = new Jam(provider);
        CompletableFuture<String> answer = Calls.start(() -> {
            RpcContext.getClientAttachment().setAttachment(CommonConstants.TIMEOUT_ATTACHMENT_KEY, "50000");
            return consumer.echo("waits");
        });

        jam.outlast(1, 500);

        assertThat(Long.parseLong(answer.join())).isBetween(1L, 49_500L);
    }

    /** A consumer's filter that turns the next answer into an error, which Dubbo retries. */
    public static final class Spoiler implements Filter {
        static final AtomicReference<Runnable> BEFORE_RETRY = new AtomicReference<>();

        @Override
        public Result invoke(Invoker<?> next, Invocation call) {
            Result answer = next.invoke(call);
            Runnable beforeRetry = BEFORE_RETRY.getAndSet(null);
            if (beforeRetry != null) {
                beforeRetry.run();
                throw new RpcException("The answer failed a check");
            }
            return answer;
        }
    }

    @Test
    void aRetryThatIsRefusedAfterAnAnswerMayHaveRun() {
        Provider provider = shedding(0).start();
        Work consumer = cluster.consumer(reference -> {
            reference.setRetries(1);
            reference.setFilter("spoiler");
        });
        Calls.eventually().ignoreExceptions().until(() -> !consumer.threadName().isEmpty());
        provider.awaitIdle();
        Spoiler.BEFORE_RETRY.set(() -> new Jam(provider));

        Throwable error = catchThrowable(() -> consumer.echo("once"));

        assertThat(provider.work().handled()).containsExactly("once", "jam");
        assertThat(error).hasMessageContaining("EXHAUSTED");
        assertThat(wasNotRun(error)).isFalse();
    }
}

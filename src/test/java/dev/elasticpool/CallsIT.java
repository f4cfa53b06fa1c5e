package dev.elasticpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.LogCapture;
import dev.elasticpool.fixture.OnEveryPool;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Work;
import java.net.ConnectException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.dubbo.common.threadpool.support.AbortPolicyWithReport;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPoolExecutor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dubbo finds the pools by name, and serves real calls on them. */
class CallsIT {
    @AutoClose
    private final LogCapture log = new LogCapture();

    @AutoClose
    private final Cluster cluster = new Cluster();

    @OnEveryPool
    void servesCallsThroughZooKeeper(String protocol, String pool) {
        Provider provider = cluster.provider(protocol, pool).sized(20, 10).start();
        Work consumer = cluster.consumer();

        assertThat(consumer.threadName()).contains(provider.port() + "-thread-");
        assertThat(Calls.answers(Calls.start(3, i -> consumer.echo("call " + i))))
                .containsExactly("call 0", "call 1", "call 2");
        Calls.eventually().until(() -> provider.pool().getCompletedTaskCount() >= 4);
        assertThat(log.lines("Elastic pool " + provider.port() + " started"))
                .singleElement(STRING)
                .contains("kind=" + pool, "threads=20", "queues=10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void eagerWithNoQueueServesEveryCallOfABurst(String protocol) {
        Provider provider = cluster.provider(protocol, "eager").sized(200, 0).start();
        Work consumer = cluster.consumer();

        for (int burst = 0; burst < 3; burst++) {
            provider.work().closeGate();
            List<CompletableFuture<String>> held = Calls.start(100, i -> consumer.hold("held"));
            provider.work().awaitHeld(100);
            provider.work().release();
            assertThat(Calls.answers(held)).containsOnly("held");
            provider.awaitIdle();

            assertThat(Calls.answers(Calls.start(100, i -> consumer.pause(1)))).containsOnly(1);
            provider.awaitIdle();
        }
        assertThat(provider.pool().getStatistics().refused()).isZero();
    }

    @Test
    void stockEagerIsDubbosOwnPool() {
        Provider provider = cluster.provider("dubbo", "stock-eager").start();

        assertThat(cluster.consumer().echo("hello")).isEqualTo("hello");
        assertThat(provider.executor()).isExactlyInstanceOf(EagerThreadPoolExecutor.class);
        assertThat(log.lines("Elastic pool")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void leavesAFixedPoolAloneEvenWithShedLateSet(String protocol) {
        Provider provider = cluster.provider(protocol, "fixed")
                .sized(1, 10)
                .parameter("shed-late", "true")
                .start();
        Work consumer = cluster.consumer();
        consumer.echo("connected");

        assertThat(Calls.answers(Jam.lateCalls(provider, consumer, 1))).containsExactly("late");
        assertThat(provider.executor()).isExactlyInstanceOf(ThreadPoolExecutor.class);
        assertThat(provider.executor().getCorePoolSize()).isOne();
        assertThat(provider.executor().getRejectedExecutionHandler()).isExactlyInstanceOf(AbortPolicyWithReport.class);
        assertThat(log.lines("Elastic pool")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "dubbo, aggressive, cores, 11",
        "tri, eager, shed-late, maybe",
        "dubbo, adaptive-core, adaptive-policy, guess",
        "tri, aggressive, alive, soon"
    })
    void aBadSettingStopsStartUp(String protocol, String pool, String key, String value) {
        Provider provider = cluster.provider(protocol, pool).sized(10, 10).parameter(key, value);

        assertThatThrownBy(provider::start)
                .hasStackTraceContaining("Bad thread pool setting " + key + "=" + value + ": it must be ");
        assertThatExceptionOfType(ConnectException.class)
                .isThrownBy(() -> new Socket("127.0.0.1", provider.port()).close());
    }
}

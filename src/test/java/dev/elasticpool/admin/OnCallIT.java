package dev.elasticpool.admin;

import static dev.elasticpool.fixture.Calls.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Qos;
import dev.elasticpool.fixture.Work;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.dubbo.config.MetricsConfig;
import org.apache.dubbo.metrics.MetricsGlobalRegistry;
import org.apache.dubbo.rpc.RpcContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** One method stalls a real provider, and an operator asks who is at fault in each way that there is. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OnCallIT {
    private static final String SERVICE = Work.class.getName();
    private static final String HOLD = SERVICE + ".hold";

    private final Cluster cluster = new Cluster();
    private final Qos qos = new Qos();
    private final List<CompletableFuture<String>> held = new ArrayList<>();
    private Provider provider;
    private Work work;

    @BeforeAll
    void start() {
        MetricsConfig metrics = new MetricsConfig();
        metrics.setProtocol("prometheus");
        provider = cluster.provider("dubbo", "eager")
                .sized(4, 20)
                .parameter("shed-late", "true")
                .parameter("dump.enable", "false")
                .application(qos::enable)
                .bootstrap(bootstrap -> bootstrap.metrics(metrics))
                .start();
        work = cluster.consumer(reference -> reference.setFilter("-consumercontext"));
        as("shop", () -> work.echo("connected"));
    }

    @AfterEach
    void recover() throws Exception {
        provider.work().release();
        Calls.answers(held);
        held.clear();
        provider.awaitIdle();
        provider.work().closeGate();
        qos.telnet("threadpool reset " + provider.port());
    }

    @AfterAll
    void stop() throws Exception {
        cluster.close();
    }

    private static <T> T as(String caller, Supplier<T> call) {
        RpcContext.getClientAttachment().setAttachment("remote.application", caller);
        return call.get();
    }

    /** Five calls, of which three get a thread. The fourth thread is kept for others. */
    private void stall(String caller) {
        held.addAll(Calls.start(5, i -> as(caller, () -> work.hold("held"))));
        provider.work().awaitHeld(3);
        eventually().until(() -> provider.pool().getQueue().size() == 2);
    }

    private void shedOne(String caller) {
        assertThatThrownBy(() -> as(caller, () -> Jam.hurried(() -> work.hold("late"))))
                .hasMessageContaining("Call shed");
    }

    private double series(String scrape, String name, String label) {
        List<String> lines = scrape.lines()
                .filter(line -> line.startsWith("dubbo_thread_pool_" + name + "{") && line.contains(label))
                .filter(line -> line.contains("DubboServerHandler-" + provider.port()))
                .toList();
        assertThat(lines).as(name + " " + label).hasSize(1);
        return Double.parseDouble(lines.get(0).substring(lines.get(0).lastIndexOf(' ')));
    }

    @Test
    void theMetricsNameTheMethodAndTheCaller() throws Exception {
        stall("metered");
        String method = "method=\"" + HOLD + "\"";
        double shedBefore = series(qos.http("/metrics").body(), "method_shed_total", method);
        shedOne("metered");

        String scrape = qos.http("/metrics").body();
        assertThat(series(scrape, "method_running", method)).isEqualTo(3);
        assertThat(series(scrape, "method_waiting", method)).isEqualTo(2);
        assertThat(series(scrape, "method_limit", method)).isEqualTo(4);
        assertThat(series(scrape, "method_shed_total", method)).isEqualTo(shedBefore + 1);
        assertThat(series(scrape, "method_refused_total", method)).isZero();
        assertThat(series(scrape, "method_served_total", SERVICE + ".echo\"")).isPositive();
        assertThat(series(scrape, "method_busy_seconds_total", SERVICE + ".echo\""))
                .isPositive();
        assertThat(series(scrape, "caller_running", "caller=\"metered\"")).isEqualTo(3);
        assertThat(series(scrape, "caller_shed_total", "caller=\"metered\"")).isEqualTo(1);
        assertThat(series(scrape, "oldest_waiting_seconds", "")).isPositive();
        assertThat(series(scrape, "oldest_running_seconds", ""))
                .isGreaterThanOrEqualTo(series(scrape, "method_oldest_running_seconds", method))
                .isPositive();
        for (String histogram : List.of("wait_seconds", "run_seconds")) {
            assertThat(series(scrape, histogram + "_bucket", "le=\"+Inf\""))
                    .isEqualTo(series(scrape, histogram + "_count", ""))
                    .isEqualTo(series(scrape, histogram + "_bucket", "le=\"60.0\""))
                    .isGreaterThan(series(scrape, histogram + "_bucket", "le=\"0.0001\""));
            assertThat(series(scrape, histogram + "_sum", "")).isPositive();
        }
    }

    /** As Actuator does: it reads the meters that it has, and never asks Dubbo for new ones. */
    @Test
    void aLateSeriesReachesARegistryThatOnlyReads() throws Exception {
        qos.http("/metrics");
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        CompositeMeterRegistry dubbos = MetricsGlobalRegistry.getCompositeRegistry(provider.model());
        dubbos.add(registry);
        try {
            as("shop", work::threadName);
            eventually().until(() -> {
                registry.find("dubbo.thread.pool.limit").gauges().forEach(gauge -> gauge.value());
                return registry
                        .find("dubbo.thread.pool.method.served")
                        .tag("method", SERVICE + ".threadName")
                        .functionCounters()
                        .stream()
                        .anyMatch(counter -> counter.count() == 1);
            });
        } finally {
            dubbos.remove(registry);
        }
    }
}

package dev.elasticpool.admin;

import static dev.elasticpool.fixture.Calls.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.LogCapture;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Qos;
import dev.elasticpool.fixture.Work;
import dev.elasticpool.internal.gate.SchedulerLock;
import dev.elasticpool.internal.pool.Pool;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.management.ManagementFactory;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.apache.dubbo.config.MetricsConfig;
import org.apache.dubbo.metrics.MetricsGlobalRegistry;
import org.apache.dubbo.rpc.RpcContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    /** The tests share a provider. Once these calls have outlasted those of earlier tests, they are named as slow. */
    private static String headlineOf(int calls) {
        String words = "%1$s holds %2$d of 4 threads|%2$d calls of %1$s have run for";
        return words.formatted(Pattern.quote(HOLD), calls).replace(" ", "\\s+");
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

    private JSONObject json(String words) throws Exception {
        String body = qos.http("/threadpool?args=" + URLEncoder.encode(words, StandardCharsets.UTF_8))
                .body();
        JSONObject reply = JSON.parseObject(body);
        return reply.containsKey("pools")
                ? reply.getJSONArray("pools").stream()
                        .map(JSONObject.class::cast)
                        .filter(pool -> pool.getString("pool").equals(String.valueOf(provider.port())))
                        .findFirst()
                        .orElseThrow()
                : reply;
    }

    private JSONObject worstRow() throws Exception {
        return json("calls").getJSONArray("calls").getJSONObject(0);
    }

    private String set(String settings) throws Exception {
        return qos.telnet("threadpool set " + provider.port() + " " + settings);
    }

    private ObjectName bean() throws Exception {
        return new ObjectName("dev.elasticpool:type=ThreadPool,name=" + provider.port());
    }

    @Test
    void theCommandTheLogAndTheStacksNameTheMethodAndTheCaller() throws Exception {
        stall("batch");
        as("shop", () -> work.echo("quick"));
        try (LogCapture log = new LogCapture()) {
            shedOne("batch");
            eventually()
                    .untilAsserted(() -> assertThat(log.lines("calls shed since the last report"))
                            .anySatisfy(line -> assertThat(line)
                                    .startsWith("WARN ")
                                    .contains("from batch")
                                    .containsPattern(headlineOf(3))));
        }

        JSONObject row = worstRow();
        assertThat(row)
                .containsEntry("method", HOLD)
                .containsEntry("caller", "batch")
                .containsEntry("running", 3)
                .containsEntry("waiting", 2)
                .containsEntry("limit", 4);
        assertThat(row.getDouble("oldestRunningMs")).isPositive();
        assertThat(row.getDouble("oldestWaitingMs")).isPositive();
        String table = qos.telnet("threadpool calls " + provider.port());
        assertThat(table)
                .containsPattern(headlineOf(3))
                .containsPattern("\\n +3 +[\\d.]+ m?s +2 +[\\d.]+ m?s .* batch\\r");
        assertThat(json("").getDouble("oldestWaitingMs")).isPositive();
        assertThat(qos.telnet("threadpool stacks " + provider.port()))
                .contains("busy workers are in " + HOLD + ", at dev.elasticpool.fixture.GatedWork.hold");
    }

    @Test
    void lookingNeedsNoLockThatCallsTake() throws Exception {
        stall("batch");
        SchedulerLock lock = Pool.behind(provider.pool()).gate().lock;
        lock.lock();
        try {
            assertThat(worstRow()).containsEntry("running", 3);
            assertThat(json("")).containsEntry("queued", 2);
            assertThat(qos.http("/metrics").body()).contains(HOLD);
        } finally {
            lock.unlock();
        }
    }

    @Test
    void withoutFairShareItShowsAsMuch() throws Exception {
        set("fair-share=false");
        held.addAll(Calls.start(5, i -> as("plain", () -> work.hold("held"))));
        provider.work().awaitHeld(4);
        eventually().until(() -> provider.pool().getQueue().size() == 1);

        assertThat(worstRow())
                .containsEntry("method", HOLD)
                .containsEntry("caller", "plain")
                .containsEntry("running", 4)
                .containsEntry("waiting", 1);
        assertThat(qos.telnet("threadpool calls")).containsPattern(headlineOf(4));
        assertThat(json("").getDouble("oldestRunningMs")).isPositive();
        assertThat(json("").getDouble("oldestWaitingMs")).isPositive();
        assertThat(set("hold.max-running=1")).contains("set along with fair-share=true");
    }

    @Test
    void oneMethodIsCappedAndResetAndItsSourceShown() throws Exception {
        assertThat(set(HOLD + ".max-running=1 threadName.call-priority=low"))
                .contains("hold.max-running unlimited -> 1 for " + SERVICE, "threadName.call-priority normal -> low");
        held.addAll(Calls.start(2, i -> as("batch", () -> work.hold("held"))));
        provider.work().awaitHeld(1);
        eventually()
                .untilAsserted(() -> assertThat(worstRow())
                        .containsEntry("running", 1)
                        .containsEntry("waiting", 1)
                        .containsEntry("limit", 1)
                        .containsEntry("limitReason", "max-running"));
        assertThat(json("").getJSONObject("methodSettings")).containsEntry(HOLD + ".max-running", "1");
        assertThat(json("").getJSONObject("sources"))
                .containsEntry(HOLD + ".max-running", "the threadpool command")
                .containsEntry("threads", "the configuration")
                .containsEntry("alive", "the default");
        assertThat(qos.telnet("threadpool")).containsPattern("set by the configuration +\\| threads, queues");

        assertThat(qos.telnet("threadpool reset " + provider.port())).contains("hold.max-running 1 -> unlimited");
        provider.work().awaitHeld(2);
    }

    @ParameterizedTest
    @CsvSource({
        "threads=9 nothing.max-running=1, for a method of one of the pool's services",
        "threads=9 com.Other.hold.max-running=1, for a method of one of the pool's services",
        "threads=9 hold.max-running=few, hold.max-running=few",
        "hold.max-running=1 hold.call-priority=urgent, hold.call-priority=urgent",
        "hold.max-running=1 corethreads=10, corethreads=10"
    })
    void aBadChangeToAMethodChangesNothing(String settings, String problem) throws Exception {
        assertThat(json("set " + provider.port() + " " + settings).getString("error"))
                .contains(problem);
        assertThat(json("").getJSONObject("methodSettings")).isEmpty();
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(4);
    }

    @Test
    void theMBeanShowsAndChangesTheSame() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        stall("batch");

        CompositeData row = ((CompositeData[]) server.getAttribute(bean(), "Calls"))[0];
        assertThat(row.getAll(new String[] {"method", "caller", "running"})).containsExactly(HOLD, "batch", 3);
        assertThat(server.getAttribute(bean(), "Queued")).isEqualTo(2);
        for (var attribute : server.getMBeanInfo(bean()).getAttributes()) {
            Object value = server.getAttribute(bean(), attribute.getName());
            assertThat(value == null || Class.forName(attribute.getType()).isInstance(value))
                    .as(attribute.getName())
                    .isTrue();
        }
        String[] text = {String.class.getName()};
        assertThat(server.invoke(bean(), "set", new Object[] {"threads = 9"}, text))
                .isEqualTo("Changed: threads 4 -> 9");
        assertThat(((CompositeData) server.getAttribute(bean(), "Settings")).get("threads"))
                .isEqualTo("9");
        assertThatThrownBy(() -> server.invoke(bean(), "set", new Object[] {"threads=lots"}, text))
                .hasMessageContaining("threads=lots");
        assertThat(server.invoke(bean(), "reset", null, null)).isEqualTo("Changed: threads 9 -> 4");
    }

    @Test
    void aCallersNameStaysShortText() throws Exception {
        String name = "a\"b,c\\\u001b[2J\n}%s" + "\u4e2d".repeat(350_000);
        stall(name);
        String shown = worstRow().getString("caller");
        assertThat(shown).hasSize(64).startsWith("a\"b,c\\\\u001b[2J\\u000a}%s\u4e2d");
        try (LogCapture log = new LogCapture()) {
            shedOne(name);
            assertThat(log.awaitLine(" from " + shown + ". ")).doesNotContain("\n", "\u001b");
        }
        String table = (String) ManagementFactory.getPlatformMBeanServer().invoke(bean(), "calls", null, null);
        assertThat(table.lines())
                .noneMatch(line -> line.contains("\u001b"))
                .allMatch(line -> line.replace("\u4e2d", "xx").length() <= 120)
                .anyMatch(line -> line.endsWith("..."));
        String label = shown.replace("\\", "\\\\").replace("\"", "\\\"");
        assertThat(series(qos.http("/metrics").body(), "caller_running", "caller=\"" + label + "\""))
                .isEqualTo(3);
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

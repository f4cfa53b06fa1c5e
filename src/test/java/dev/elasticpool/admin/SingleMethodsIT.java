package dev.elasticpool.admin;

import static dev.elasticpool.fixture.Calls.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.elasticpool.fixture.Caller;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.GatedWork;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Qos;
import dev.elasticpool.fixture.Rules;
import dev.elasticpool.fixture.Work;
import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.LaneFigures;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.admission.Scheduler;
import dev.elasticpool.internal.admission.Schedulers;
import dev.elasticpool.internal.pool.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.config.MetricsConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an operator sets and sees for one method of a real provider. */
class SingleMethodsIT {
    private static final String SERVICE = Work.class.getName();
    private static final int THREADS = 50;

    private final Cluster cluster = new Cluster();
    private final Qos qos = new Qos();
    private Provider provider;

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    private void start(String pool) {
        MetricsConfig metrics = new MetricsConfig();
        metrics.setProtocol("prometheus");
        provider = cluster.provider("dubbo", pool)
                .sized(THREADS, 100)
                .parameter("shed-late", "true")
                .application(qos::enable)
                .bootstrap(bootstrap -> bootstrap.metrics(metrics))
                .start();
    }

    private void exportGroup(String group) {
        ServiceConfig<Work> service = new ServiceConfig<>(provider.model().getDefaultModule());
        service.setInterface(Work.class);
        service.setGroup(group);
        service.setRef(new GatedWork());
        service.export();
    }

    private String set(String settings) throws Exception {
        return qos.telnet("threadpool set " + provider.port() + " " + settings);
    }

    private JSONObject shown(String verb) throws Exception {
        return JSON.parseObject(qos.http("/threadpool?args=" + verb).body()).getJSONArray("pools").stream()
                .map(JSONObject.class::cast)
                .filter(pool -> pool.getString("pool").equals(String.valueOf(provider.port())))
                .findFirst()
                .orElseThrow();
    }

    private List<LaneFigures> lanes() {
        return Pool.behind(provider.pool()).gate().figures(System.nanoTime());
    }

    @Test
    void aBareMethodNameThatTwoServicesHaveIsRefusedAndTheErrorNamesBoth() throws Exception {
        start("eager");
        exportGroup("second");

        assertThat(set("threads=9 hold.max-running=1"))
                .contains(
                        "hold.max-running=1", "several services have that method: " + SERVICE + ", second/" + SERVICE);
        assertThat(shown("").getJSONObject("methodSettings")).isEmpty();
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(THREADS);

        set("second/" + SERVICE + ".hold.max-running=1 " + SERVICE + ".hold.max-running=2");
        assertThat(shown("").getJSONObject("methodSettings"))
                .hasSize(2)
                .containsEntry("second/" + SERVICE + ".hold.max-running", "1")
                .containsEntry(SERVICE + ".hold.max-running", "2");
    }

    private void awaitCap(String method, String value, String source) {
        String key = SERVICE + "." + method + ".max-running";
        eventually().untilAsserted(() -> {
            JSONObject pool = shown("");
            assertThat(pool.getJSONObject("methodSettings").getString(key)).isEqualTo(value);
            assertThat(pool.getJSONObject("sources").getString(key)).isEqualTo(source);
        });
    }

    @Test
    void betweenARuleAndTheCommandTheLatestChangeToEachMethodWins() throws Exception {
        start("eager");
        try (Rules rules = new Rules(cluster)) {
            set("hold.max-running=1 echo.max-running=2");
            rules.put(provider, "hold.max-running: 3");
            awaitCap("hold", "3", "a rule");
            awaitCap("echo", "2", "the threadpool command");

            set("hold.max-running=4");
            rules.put(provider, "hold.max-running: 3, pause.max-running: 5");
            awaitCap("pause", "5", "a rule");
            awaitCap("hold", "4", "the threadpool command");

            rules.delete(provider);
            awaitCap("hold", null, null);
            awaitCap("echo", "2", "the threadpool command");
        }
    }

    private double served(String of, String name) throws Exception {
        return qos.http("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("dubbo_thread_pool_" + of + "_served_total{"))
                .filter(line -> line.contains(of + "=\"" + name + "\""))
                .filter(line -> line.contains("DubboServerHandler-" + provider.port()))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private static void echo(Work work, String caller, String priority) {
        RpcContext.getClientAttachment().setAttachment("remote.application", caller);
        RpcContext.getClientAttachment().setAttachment("call-priority", priority);
        work.echo("counted");
    }

    private void awaitServedByShop(double calls) {
        eventually().untilAsserted(() -> {
            assertThat(served("method", SERVICE + ".echo")).isEqualTo(calls);
            assertThat(served("caller", "shop")).isEqualTo(calls);
        });
    }

    @Test
    void countersOutlastTheLanesThatTheyCounted() throws Exception {
        start("eager");
        Caller caller = cluster.caller();
        Work work = caller.of(provider, reference -> reference.setFilter("-consumercontext"));
        for (int i = 0; i < 3; i++) {
            echo(work, "shop", "normal");
        }
        awaitServedByShop(3);

        // This makes more lanes than are kept, with so few callers that "shop" is let in again under its own name.
        for (int i = 0; i < 46; i++) {
            String group = "group" + i;
            exportGroup(group);
            Work other = caller.of(provider, reference -> {
                reference.setGroup(group);
                reference.setFilter("-consumercontext");
            });
            for (int app = 0; app < 15; app++) {
                for (String priority : List.of("critical", "normal", "low")) {
                    echo(other, "app" + app, priority);
                }
            }
        }
        assertThat(lanes()).noneMatch(lane -> lane.caller.equals("shop"));
        awaitServedByShop(3);

        echo(work, "shop", "normal");
        awaitServedByShop(4);
    }

    /** Calls to {@code method} that start together, on a clock moved by hand. Returns the time at which they end. */
    private static long runTogether(Scheduler scheduler, MethodShare method, int calls, long millis, long now) {
        List<Call> offered = new ArrayList<>();
        while (offered.size() < calls) {
            Call call = new Call(method, "shop", Priority.NORMAL, now);
            call.timeoutNanos = MILLISECONDS.toNanos(1000);
            scheduler.admit(call, now);
            offered.add(call);
        }
        long end = now + MILLISECONDS.toNanos(millis);
        offered.forEach(call -> scheduler.release(call, false, end));
        scheduler.tick(end);
        return end;
    }

    @Test
    void theCommandGivesTheReasonForAnAdaptiveLimit() throws Exception {
        start("adaptive-core");
        // Under this policy the pool's own scheduler does not take up the method's limit, so a second one can.
        set("adaptive-policy=backlog");
        Work work = cluster.consumer();
        CompletableFuture<String> held = Calls.start(() -> work.hold("so that the method is shown"));
        provider.work().awaitHeld(1);
        set("adaptive-policy=auto");
        assertThat(shown("calls").getJSONArray("calls").getJSONObject(0))
                .containsEntry("limit", THREADS)
                .containsEntry("limitReason", "the pool's limit");

        // On a clock moved by hand, an overload takes no time.
        MethodShare method = lanes().get(0).method;
        long now = Pool.behind(provider.pool()).now();
        Scheduler scheduler = Schedulers.fair(now);
        scheduler.setBounds(THREADS, 0, Long.MAX_VALUE);
        scheduler.setLowestLimit(1);
        for (int i = 0; i < 100; i++) {
            now = runTogether(scheduler, method, 1, 20, now);
        }
        for (int i = 0; i < 2; i++) {
            now = runTogether(scheduler, method, 40, 800, now);
        }

        int limit = method.limit().limit();
        String reason = method.limit().reason();
        assertThat(limit).isLessThan(40);
        assertThat(reason).matches("calls take 800 ms; aiming for \\d+ of a timeout of 1000");
        assertThat(shown("calls").getJSONArray("calls").getJSONObject(0))
                .containsEntry("limit", limit)
                .containsEntry("limitReason", reason);
        assertThat(qos.telnet("threadpool calls")).contains(SERVICE + ".hold (limit " + limit + ": " + reason + ")");
        provider.work().release();
        held.join();
    }
}

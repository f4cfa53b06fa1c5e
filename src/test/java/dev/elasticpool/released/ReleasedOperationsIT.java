package dev.elasticpool.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.Jam;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Qos;
import dev.elasticpool.fixture.Work;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.apache.dubbo.config.MetricsConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an operator types and reads stays as released. Each test observes a real provider from outside. */
class ReleasedOperationsIT {
    private static final List<String> POOLS = List.of("eager", "aggressive", "adaptive-core");

    /** Each key has a value that is no default, here or in {@link #SWITCHES}, so a key that is ignored shows. */
    private static final List<String> SETTINGS = List.of(
            "threads=7",
            "corethreads=2",
            "queues=11",
            "alive=1234",
            "shed-late=true",
            "adaptive-policy=backlog",
            "adaptive-interval=2345",
            "adaptive-step=3",
            "adaptive-backlog=9");

    private static final List<String> SWITCHES = List.of(
            "shed-late=false", "fair-share=false", "shed-reply=false", "dump.enable=false", "dump.directory=target");

    private static final List<String> OPERATIONS = List.of("set", "reset", "calls", "stacks");
    private static final String SERVICE = Work.class.getName();
    private static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();
    private static final Pattern LABEL = Pattern.compile("(?:quantile|\\ble)=\"[^\"]*\"|\\w+(?==\")");

    private final Cluster cluster = new Cluster();
    private final Set<String> facts = new HashSet<>();
    private Qos qos;

    @AfterEach
    void stop() throws IOException {
        cluster.close();
    }

    @Test
    void poolNamesAndTheirDefaults() throws Exception {
        Provider stock = provider("stock-eager").start();
        facts.add("stock-eager is a " + stock.executor().getClass().getName());
        for (String name : POOLS) {
            Provider provider = stock.anotherPort(name).start();
            facts.add(name + " is a " + provider.executor().getClass().getName());
            facts.add(name + " has kind " + shown(provider).getString("kind"));
            facts.add(name + " names threads " + threadName(provider));
            noteSettings(name + " defaults to", provider);
        }
        noteSettings(
                "adaptive-core with adaptive-policy=backlog defaults to",
                configure(stock.anotherPort("adaptive-core"), List.of("adaptive-policy=backlog")));
        noteSettings(
                "eager with a queue and shed-late=true defaults to",
                configure(stock.anotherPort("eager").sized(8, 10), List.of("shed-late=true")));
        noteSettings(
                "eager with the changelog's restoring lines defaults to",
                configure(
                        stock.anotherPort("eager").protocol(protocol -> protocol.setThreads(Integer.MAX_VALUE)),
                        List.of("shed-late=false", "fair-share=false")));
        Baseline.assertKept("pools.txt", facts);
    }

    @Test
    void settings() throws Exception {
        Provider first = configure(provider("adaptive-core"), SETTINGS);
        noteSettings("configuration sets", first);
        noteSettings(
                "configuration switches to",
                configure(first.anotherPort("eager").sized(8, 10), SWITCHES));
        Provider spelt = configure(first.anotherPort("eager"), List.of("shedReply=false", "dump_enable= FALSE"));
        facts.add("configuration with shedReply=false sets shed-reply="
                + inForce(spelt).get("shed-reply"));
        facts.add("configuration with dump_enable= FALSE sets dump.enable="
                + inForce(spelt).get("dump.enable"));

        Provider provider = configure(first.anotherPort("adaptive-core"), List.of("cores=4", "threadname=Orders"));
        facts.add("configuration with threadname=Orders names threads " + threadName(provider));
        facts.add("configuration with cores=4 sets corethreads="
                + inForce(provider).get("corethreads"));
        set(provider, "cores=5 threads=unlimited virtual-threads=false");
        facts.add("command with cores=5 sets corethreads=" + inForce(provider).get("corethreads"));
        facts.add("command sets threads=" + inForce(provider).get("threads"));
        set(provider, String.join(" ", SETTINGS));
        noteSettings("command sets", provider);
        set(provider, String.join(" ", SWITCHES));
        noteSettings("command switches to", provider);
        Baseline.assertKept("settings.txt", facts);
    }

    @Test
    void settingsOfServicesAndMethods() throws Exception {
        Provider provider = provider("eager")
                .sized(1, 10)
                .parameter("fair-share", "true")
                .parameter("shed-late", "false")
                .serviceParameter("max-running", "5")
                .serviceParameter("hold.max-running", "2")
                .serviceParameter("echo.shed-late", "true")
                .serviceParameter("echo.call-priority", "low")
                .start();
        Work work = cluster.consumer();
        work.echo("connected");
        boolean failed = Jam.lateCalls(provider, work, 1)
                .get(0)
                .handle((answer, failure) -> failure != null)
                .join();
        facts.add("configuration with METHOD.shed-late=true " + (failed ? "sheds" : "serves") + " a late call");

        facts.add("configuration with echo.call-priority=low runs " + firstOfEchoAndRepeat(provider, work) + " first");
        set(provider, "echo.call-priority=critical");
        facts.add("command with echo.call-priority=critical runs " + firstOfEchoAndRepeat(provider, work) + " first");
        set(provider, "echo.call-priority=normal repeat.call-priority=critical");
        facts.add("command with repeat.call-priority=critical runs " + firstOfEchoAndRepeat(provider, work) + " first");

        set(provider, "threads=20");
        facts.add("configuration with max-running=5 limits a method to " + limit(provider, "echo", work::echo));
        facts.add("configuration with METHOD.max-running=2 limits it to " + limit(provider, "hold", work::hold));
        set(provider, "hold.max-running=3");
        facts.add("command with METHOD.max-running=3 limits it to " + limit(provider, "hold", work::hold));
        set(provider, SERVICE + ".hold.max-running=4");
        facts.add("command with SERVICE.METHOD.max-running=4 limits it to " + limit(provider, "hold", work::hold));
        Baseline.assertKept("methods.txt", facts);
    }

    @Test
    void commandsAndTheirJsonKeys() throws Exception {
        Provider provider = busy(provider("adaptive-core"));
        for (String words : List.of(
                "",
                "calls",
                "calls POOL",
                "stacks",
                "stacks POOL",
                "set POOL threads=5",
                "set POOL hold.max-running=2",
                "reset POOL",
                "nonsense")) {
            Qos.Reply reply = command(words.replace("POOL", String.valueOf(provider.port())));
            String typed = ("threadpool " + words).strip();
            facts.add(typed + ": status " + reply.statusCode());
            noteKeys(typed + ": $", JSON.parse(reply.body()));
        }
        Baseline.assertKept("commands.txt", facts);
    }

    @Test
    void mbeanNameAttributesAndOperations() throws Exception {
        Provider provider = busy(provider("adaptive-core"));
        ObjectName name = new ObjectName("dev.elasticpool:type=ThreadPool,name=" + provider.port());
        MBeanInfo info = JMX.getMBeanInfo(name);
        facts.add("name " + name.toString().replace(String.valueOf(provider.port()), "POOL"));
        for (MBeanAttributeInfo attribute : info.getAttributes()) {
            facts.add("attribute " + attribute.getName() + " is declared a " + attribute.getType());
            noteKeys("attribute " + attribute.getName(), JMX.getAttribute(name, attribute.getName()));
        }
        for (MBeanOperationInfo operation : info.getOperations()) {
            String[] types = Stream.of(operation.getSignature())
                    .map(MBeanParameterInfo::getType)
                    .toArray(String[]::new);
            Object[] arguments = Stream.of(types).map(type -> "threads=5").toArray();
            String call = "operation " + operation.getName() + "(" + String.join(",", types) + ")";
            facts.add(call + " is declared to return a " + operation.getReturnType());
            if (OPERATIONS.contains(operation.getName())) {
                noteKeys(call, JMX.invoke(name, operation.getName(), arguments, types));
            }
        }
        JMX.invoke(name, "set", new Object[] {"threads=6"}, new String[] {String.class.getName()});
        facts.add("set(threads=6) leaves threads=" + inForce(provider).get("threads"));
        JMX.invoke(name, "reset", null, null);
        facts.add("reset() returns to threads=" + inForce(provider).get("threads"));
        Baseline.assertKept("mbean.txt", facts);
    }

    @Test
    void metricNamesTypesAndLabels() throws Exception {
        MetricsConfig metrics = new MetricsConfig();
        metrics.setProtocol("prometheus");
        Provider provider = busy(provider("adaptive-core").bootstrap(bootstrap -> bootstrap.metrics(metrics)));
        // A scrape finds the methods and callers, whose series the next one is sure to have.
        qos.http("/metrics");
        List<String> lines = qos.http("/metrics").body().lines().toList();
        for (String line : lines) {
            if (line.contains("thread_pool_name=\"DubboServerHandler-" + provider.port() + "\"")) {
                String name = line.substring(0, line.indexOf('{'));
                lines.stream()
                        .filter(type -> type.startsWith("# TYPE " + name + " "))
                        .forEach(type -> facts.add(type.substring("# TYPE ".length())));
                facts.add(LABEL.matcher(line)
                        .results()
                        .map(MatchResult::group)
                        .sorted()
                        .collect(joining(",", name + "{", "}")));
                if (line.contains("method=\"" + SERVICE + ".hold\"")) {
                    facts.add(name + " has method=SERVICE.METHOD");
                }
            }
        }
        Baseline.assertKept("metrics.txt", facts);
    }

    /** Starts a provider with fair shares, on which one call has ended, one runs and one waits. */
    private Provider busy(Provider provider) {
        configure(provider.sized(3, 10).serviceParameter("hold.max-running", "1"), List.of("shed-late=true"));
        Work work = cluster.consumer();
        work.echo("ends");
        provider.awaitIdle();
        Calls.start(2, call -> work.hold("runs or waits"));
        provider.work().awaitHeld(1);
        Calls.eventually().until(() -> provider.executor().getQueue().size() == 1);
        return provider;
    }

    /** Queues a call to each method behind the only worker, echo's first, and returns which of them ran first. */
    private static String firstOfEchoAndRepeat(Provider provider, Work work) {
        new Jam(provider);
        int before = provider.work().handled().size();
        CompletableFuture<String> echo = Calls.start(() -> work.echo("echo"));
        Calls.eventually().until(() -> provider.executor().getQueue().size() == 1);
        CompletableFuture<String> repeat = Calls.start(() -> work.repeat("repeat"));
        Calls.eventually().until(() -> provider.executor().getQueue().size() == 2);
        provider.work().release();
        Calls.answers(List.of(echo, repeat));
        return provider.work().handled().stream()
                .skip(before)
                .filter(List.of("echo", "repeat")::contains)
                .findFirst()
                .orElseThrow();
    }

    /** The limit that {@code threadpool calls} shows for a method, which it lists only for some seconds after a call. */
    private Object limit(Provider provider, String method, UnaryOperator<String> call) {
        return Calls.eventually()
                .until(
                        () -> {
                            call.apply("to be listed");
                            JSONObject reply = JSON.parseObject(
                                    command("calls " + provider.port()).body());
                            return reply.getJSONArray("pools").getJSONObject(0).getJSONArray("calls").stream()
                                    .map(JSONObject.class::cast)
                                    .filter(row -> (SERVICE + "." + method).equals(row.get("method")))
                                    .map(row -> row.get("limit"))
                                    .findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Starts the provider with these parameters on its protocol. */
    private static Provider configure(Provider provider, List<String> settings) {
        settings.forEach(setting -> provider.parameter(setting.split("=")[0], setting.split("=")[1]));
        return provider.start();
    }

    private void set(Provider provider, String settings) throws IOException {
        Qos.Reply reply = command("set " + provider.port() + " " + settings);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    private Provider provider(String pool) {
        qos = new Qos();
        return cluster.provider("dubbo", pool).application(qos::enable);
    }

    private Qos.Reply command(String words) throws IOException {
        return qos.http("/threadpool" + (words.isEmpty() ? "" : "?args=" + URLEncoder.encode(words, UTF_8)));
    }

    private JSONObject shown(Provider provider) throws IOException {
        String reply = command("").body();
        return JSON.parseObject(reply).getJSONArray("pools").stream()
                .map(JSONObject.class::cast)
                .filter(pool -> String.valueOf(provider.port()).equals(pool.get("pool")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No pool " + provider.port() + " in " + reply));
    }

    private JSONObject inForce(Provider provider) throws IOException {
        return shown(provider).getJSONObject("settings");
    }

    private void noteSettings(String how, Provider provider) throws IOException {
        inForce(provider).forEach((key, value) -> facts.add(how + " " + key + "=" + value));
    }

    /** The part of a worker's name before the address. */
    private static String threadName(Provider provider) {
        return CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), provider.executor())
                .join()
                .split("-")[0];
    }

    /** Notes the path and the type of every value, in JSON or in JMX's open data. */
    private void noteKeys(String path, Object value) {
        if (value instanceof JSONObject object) {
            object.forEach((key, member) -> noteKeys(path + "." + key, member));
        } else if (value instanceof JSONArray array) {
            array.forEach(element -> noteKeys(path + "[]", element));
        } else if (value instanceof CompositeData data) {
            data.getCompositeType().keySet().forEach(key -> noteKeys(path + "." + key, data.get(key)));
        } else if (value instanceof Object[] array) {
            Stream.of(array).forEach(element -> noteKeys(path + "[]", element));
        } else if (value != null) {
            facts.add(path + " is a " + (value instanceof Number ? Number.class : value.getClass()).getSimpleName());
        }
    }
}

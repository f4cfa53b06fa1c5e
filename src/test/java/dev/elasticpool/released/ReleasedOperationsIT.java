package dev.elasticpool.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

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
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.dubbo.config.MetricsConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an operator types and reads stays as released. Each test observes a real provider from outside. */
class ReleasedOperationsIT {
    private static final List<String> POOLS = List.of("eager", "aggressive", "adaptive-core");

    /** No value is a default, so a key that is ignored shows. */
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

    private static final Pattern LABEL = Pattern.compile("quantile=\"[^\"]*\"|\\w+(?==\")");

    private final Cluster cluster = new Cluster();
    private final Set<String> facts = new HashSet<>();
    private Qos qos;

    @AfterEach
    void stop() throws IOException {
        cluster.close();
    }

    @Test
    void poolNamesAndTheirDefaults() throws Exception {
        for (String name : POOLS) {
            try (Provider provider = provider(name).start()) {
                facts.add(name + " is a " + provider.executor().getClass().getName());
                facts.add(name + " has kind " + shown(provider).getString("kind"));
                facts.add(name + " names threads " + threadName(provider));
                noteSettings(name + " defaults to", provider);
            }
        }
        try (Provider provider = provider("adaptive-core")
                .parameter("adaptive-policy", "backlog")
                .start()) {
            noteSettings("adaptive-core with adaptive-policy=backlog defaults to", provider);
        }
        try (Provider provider = provider("stock-eager").start()) {
            facts.add("stock-eager is a " + provider.executor().getClass().getName());
        }
        Baseline.assertKept("pools.txt", facts);
    }

    @Test
    void settings() throws Exception {
        try (Provider provider = provider("adaptive-core")) {
            SETTINGS.forEach(setting -> provider.parameter(setting.split("=")[0], setting.split("=")[1]));
            noteSettings("configuration sets", provider.start());
        }
        try (Provider provider = provider("adaptive-core")
                .parameter("cores", "4")
                .parameter("threadname", "Orders")
                .start()) {
            facts.add("configuration with threadname=Orders names threads " + threadName(provider));
            facts.add("configuration with cores=4 sets corethreads="
                    + inForce(provider).get("corethreads"));
            command("set " + provider.port() + " cores=5 threads=unlimited");
            facts.add(
                    "command with cores=5 sets corethreads=" + inForce(provider).get("corethreads"));
            facts.add("command sets threads=" + inForce(provider).get("threads"));
            command("set " + provider.port() + " " + String.join(" ", SETTINGS));
            noteSettings("command sets", provider);
        }
        try (Provider provider = provider("eager")
                .sized(1, 3)
                .service(service -> service.getParameters().put("echo.shed-late", "true"))
                .start()) {
            Work work = cluster.consumer();
            work.echo("connected");
            boolean failed = Jam.lateCalls(provider, work, 1)
                    .get(0)
                    .handle((answer, failure) -> failure != null)
                    .join();
            facts.add("configuration with METHOD.shed-late=true " + (failed ? "sheds" : "serves") + " a late call");
        }
        Baseline.assertKept("settings.txt", facts);
    }

    @Test
    void commandsAndTheirJsonKeys() throws Exception {
        Provider provider = provider("adaptive-core").sized(3, 10).start();
        Work work = cluster.consumer();
        CompletableFuture<String> busy = Calls.start(() -> work.hold("for the stacks"));
        provider.work().awaitHeld(1);
        for (String words : List.of("", "stacks", "stacks POOL", "set POOL threads=5", "reset POOL", "nonsense")) {
            HttpResponse<String> reply = command(words.replace("POOL", String.valueOf(provider.port())));
            String typed = ("threadpool " + words).strip();
            facts.add(typed + ": status " + reply.statusCode());
            noteKeys(typed + ": $", JSON.parse(reply.body()));
        }
        provider.work().release();
        busy.join();
        Baseline.assertKept("commands.txt", facts);
    }

    @Test
    void metricNamesTypesAndLabels() throws Exception {
        MetricsConfig metrics = new MetricsConfig();
        metrics.setProtocol("prometheus");
        Provider provider = provider("adaptive-core")
                .bootstrap(bootstrap -> bootstrap.metrics(metrics))
                .start();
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
            }
        }
        Baseline.assertKept("metrics.txt", facts);
    }

    private Provider provider(String pool) {
        qos = new Qos();
        return cluster.provider("dubbo", pool).application(qos::enable);
    }

    private HttpResponse<String> command(String words) throws IOException, InterruptedException {
        return qos.http("/threadpool" + (words.isEmpty() ? "" : "?args=" + URLEncoder.encode(words, UTF_8)));
    }

    private JSONObject shown(Provider provider) throws IOException, InterruptedException {
        String reply = command("").body();
        return JSON.parseObject(reply).getJSONArray("pools").stream()
                .map(JSONObject.class::cast)
                .filter(pool -> String.valueOf(provider.port()).equals(pool.get("pool")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No pool " + provider.port() + " in " + reply));
    }

    private JSONObject inForce(Provider provider) throws IOException, InterruptedException {
        return shown(provider).getJSONObject("settings");
    }

    private void noteSettings(String how, Provider provider) throws IOException, InterruptedException {
        inForce(provider).forEach((key, value) -> facts.add(how + " " + key + "=" + value));
    }

    /** The part of a worker's name before the address. */
    private static String threadName(Provider provider) {
        return CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), provider.executor())
                .join()
                .split("-")[0];
    }

    /** Notes the path and the JSON type of every value. */
    private void noteKeys(String path, Object value) {
        if (value instanceof JSONObject object) {
            object.forEach((key, member) -> noteKeys(path + "." + key, member));
        } else if (value instanceof JSONArray array) {
            array.forEach(element -> noteKeys(path + "[]", element));
        } else if (value != null) {
            facts.add(path + " is a " + (value instanceof Number ? Number.class : value.getClass()).getSimpleName());
        }
    }
}

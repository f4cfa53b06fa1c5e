package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Probe;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The provider in spring-boot/actuator, running on loopback. It is called over Triple's plain HTTP. */
final class ActuatorProvider {
    /** The application that the calls say they come from. */
    static final String CALLER = "checkout";

    final int port = Cluster.freePort();
    final int webPort = Cluster.freePort();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Child child;

    ActuatorProvider(Cluster cluster, String... settings) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-Dport=" + port,
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=" + webPort,
                "-Ddubbo.application.name=orders"));
        arguments.addAll(List.of(settings));
        child = cluster.packaged(Cluster.ROOT.resolve("spring-boot/actuator/target/provider.jar"), arguments);
    }

    ActuatorProvider awaitReady() throws IOException {
        child.awaitOutput(Lifetime.READY);
        return this;
    }

    /** Calls a method of {@link Probe}, and returns the HTTP status. */
    CompletableFuture<Integer> call(String method, Duration timeout) {
        return send(method, HttpRequest.newBuilder().header("tri-service-timeout", "" + timeout.toMillis()));
    }

    CompletableFuture<Integer> callWithNoTimeout(String method) {
        return send(method, HttpRequest.newBuilder());
    }

    private CompletableFuture<Integer> send(String method, HttpRequest.Builder builder) {
        URI uri = URI.create("http://127.0.0.1:" + port + "/" + Probe.class.getName() + "/" + method);
        HttpRequest request = builder.uri(uri)
                .header("content-type", "application/json")
                .header("tri-consumer-appname", CALLER)
                .POST(BodyPublishers.ofString("[]"))
                .build();
        return http.sendAsync(request, BodyHandlers.discarding()).thenApply(HttpResponse::statusCode);
    }

    /** Lets the calls of {@link Probe#hold()} return. */
    void release() throws IOException, InterruptedException {
        web("POST", "/release");
    }

    String scrape() throws IOException, InterruptedException {
        return web("GET", "/actuator/prometheus");
    }

    private String web(String verb, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + webPort + path))
                .method(verb, BodyPublishers.noBody())
                .build();
        HttpResponse<String> reply = http.send(request, BodyHandlers.ofString());
        assertThat(reply.statusCode()).as("%s: %s", path, reply.body()).isEqualTo(200);
        return reply.body();
    }
}

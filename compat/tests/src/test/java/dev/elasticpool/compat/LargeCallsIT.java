package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.compat.apps.LargeCalls;
import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Uploads;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A provider with a heap of 256 MB, four stuck threads and a long queue is sent more than that. */
@Tag("matrix")
class LargeCallsIT {
    /** On a busy machine the sending outlasts 30 s, so the first calls that were kept can be late. */
    private static final String MOSTLY_REFUSED = "\\{(late=\\d+, )?refused=2\\d\\d(, served=\\d+)?}";

    @Test
    void whatDoesNotFitGetsAnErrorAndTheProviderRecovers() throws Exception {
        try (Cluster cluster = Cluster.direct(Line.DUBBO_3_3, "large-calls")) {
            String ports = Cluster.portsArgument(Cluster.freePorts(3));
            Child provider = cluster.withPlugin(
                            LargeCalls.class, List.of(ports, "-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "provider"))
                    .awaitOutput(Lifetime.READY);

            List<String> outcomes = cluster.withoutPlugin(
                            LargeCalls.class,
                            List.of(ports, "-Xmx2g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off", "consumer"))
                    .outcomes();

            assertThat(provider.succeed().lines()).noneMatch(line -> line.matches(".*OutOf(Direct)?MemoryError.*"));
            for (String protocol : List.of("dubbo", "tri")) {
                assertThat(outcomes)
                        .anyMatch(line -> line.matches(protocol + ", 30 s: " + MOSTLY_REFUSED))
                        .anyMatch(line -> line.matches(protocol + ", 1 s: \\{((late|refused|served)=\\d+(, )?)+}"))
                        .contains(protocol + ", 30 s, afterwards: served", protocol + ", 1 s, afterwards: served");
            }
        }
    }

    @Test
    void restBodiesCountHoweverTheHandlerTakesThem() throws Exception {
        try (Cluster cluster = Cluster.direct(Line.DUBBO_3_3, "uploads")) {
            List<Integer> ports = Cluster.freePorts(2);
            Child provider = cluster.withPlugin(
                            Uploads.class,
                            List.of(Cluster.portsArgument(ports), "-Xmx256m", "-XX:+ExitOnOutOfMemoryError"))
                    .awaitOutput(Lifetime.READY);
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            byte[] body = new byte[2 << 20];
            for (String method : List.of("request", "stream")) {
                post(client, ports.get(1), "Control/stick", new byte[0]).join();
                // Four run and seven fit an eighth of the heap. Only a few more are on their way at a time.
                Semaphore unanswered = new Semaphore(4 + 7 + 3);
                List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
                while (calls.size() < 150) {
                    assertThat(unanswered.tryAcquire(60, TimeUnit.SECONDS))
                            .as("refusals come")
                            .isTrue();
                    calls.add(post(client, ports.get(0), "Files/" + method, body)
                            .whenComplete((reply, failure) -> unanswered.release()));
                }
                assertThat(unanswered.tryAcquire(3, 60, TimeUnit.SECONDS)).isTrue();
                post(client, ports.get(1), "Control/release", new byte[0]).join();

                List<HttpResponse<String>> replies =
                        calls.stream().map(CompletableFuture::join).toList();
                assertThat(replies)
                        .filteredOn(reply -> reply.statusCode() != 503)
                        .hasSize(11)
                        .allMatch(reply -> reply.body().equals(String.valueOf(body.length)));
            }
            assertThat(provider.succeed()).doesNotContain("OutOfMemoryError");
        }
    }

    private static CompletableFuture<HttpResponse<String>> post(HttpClient client, int port, String path, byte[] body) {
        return client.sendAsync(
                HttpRequest.newBuilder(
                                URI.create("http://127.0.0.1:" + port + "/" + Uploads.class.getName() + "$" + path))
                        .header("Content-Type", "text/plain")
                        .header("Accept", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}

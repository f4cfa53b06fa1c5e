package dev.elasticpool.demo.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Asks the provider's QoS port who holds its threads, as someone on call would. */
final class Operator {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int TIMEOUT_MILLIS = 30_000;

    /** Well into the slow method's load. */
    private static final int LOOK_AT_SECOND = 6;

    private final int port;

    Operator(int port) {
        this.port = port;
    }

    CompletableFuture<String> lookLater() {
        return CompletableFuture.supplyAsync(
                this::look, CompletableFuture.delayedExecutor(LOOK_AT_SECOND, TimeUnit.SECONDS));
    }

    String look() {
        try {
            return String.format(
                    "%nAfter %d s, threadpool calls:%n%s%n%nThe metrics, without the pool's tags:%n%s%n",
                    LOOK_AT_SECOND, command("threadpool calls"), metrics());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String command(String line) throws IOException {
        try (Socket socket = new Socket(LOOPBACK, port);
                Scanner replies = new Scanner(socket.getInputStream(), UTF_8).useDelimiter("dubbo>")) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            replies.next(); // The welcome.
            socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
            return replies.next().replace("\r", "").strip();
        }
    }

    private String metrics() throws IOException {
        URLConnection connection = URI.create("http://" + LOOPBACK + ":" + port + "/metrics")
                .toURL()
                .openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        try (InputStream scrape = connection.getInputStream()) {
            return new String(scrape.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.matches("dubbo_thread_pool_method_(running|waiting|shed_total)\\{.*"))
                    .map(line -> line.replaceAll("\\{.*(method=\"[^\"]*\").*}", "{$1}"))
                    .sorted()
                    .collect(Collectors.joining(System.lineSeparator()));
        }
    }
}

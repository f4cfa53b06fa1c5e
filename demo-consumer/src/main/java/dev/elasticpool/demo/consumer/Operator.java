package dev.elasticpool.demo.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks the provider's QoS port who holds its threads and what has happened, as someone on call would. */
final class Operator {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int TIMEOUT_MILLIS = 30_000;

    /** Well into the slow method's load. */
    private static final int LOOK_AT_SECOND = 6;

    /** A record is closed after five quiet seconds. */
    private static final int MOST_SECONDS_TO_CLOSE = 10;

    private static final Pattern POOL_WITH_RECORDS = Pattern.compile("Pool (\\S+): its records");

    private final int port;

    private Operator(int port) {
        this.port = port;
    }

    /** Present if {@code demo.qos} names the provider's QoS port. */
    static Optional<Operator> ifAsked() {
        return Optional.ofNullable(Integer.getInteger("demo.qos")).map(Operator::new);
    }

    CompletableFuture<String> lookLater() {
        return CompletableFuture.supplyAsync(this::look, Mix.after(LOOK_AT_SECOND));
    }

    /** Returns what {@code threadpool calls} says above its table. */
    String headline() {
        return command("threadpool calls").split("\n\n", 2)[0];
    }

    /** Waits for the incident's record to be closed, and returns the history and the newest record. */
    String lookBack() {
        String history = command("threadpool history");
        for (int i = 0; i < MOST_SECONDS_TO_CLOSE && history.contains("Ended not yet"); i++) {
            history = CompletableFuture.supplyAsync(() -> command("threadpool history"), Mix.after(1))
                    .join();
        }
        String text = String.format("%nAfterwards, threadpool history:%n%s%n", history);
        Matcher pool = POOL_WITH_RECORDS.matcher(history);
        if (!pool.find()) {
            return text;
        }
        String show = "threadpool history " + pool.group(1) + " 1";
        return String.format("%s%n%s, with its stacks shortened:%n%s%n", text, show, Excerpt.of(command(show)));
    }

    String look() {
        return String.format(
                "%nAfter %d s, threadpool calls:%n%s%n%nThe metrics, without the pool's tags:%n%s%n",
                LOOK_AT_SECOND, command("threadpool calls"), metrics());
    }

    private String command(String line) {
        try (Socket socket = new Socket(LOOPBACK, port);
                Scanner replies = new Scanner(socket.getInputStream(), UTF_8).useDelimiter("dubbo>")) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            replies.next(); // The welcome.
            socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
            return replies.next().replace("\r", "").strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String metrics() {
        return command("metrics")
                .lines()
                .filter(line -> line.matches("dubbo_thread_pool_method_(running|waiting|shed_total)\\{.*"))
                .map(line -> line.replaceAll("\\{.*(method=\"[^\"]*\").*}", "{$1}"))
                .sorted()
                .collect(Collectors.joining(System.lineSeparator()));
    }
}

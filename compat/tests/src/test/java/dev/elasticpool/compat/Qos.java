package dev.elasticpool.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;

/** Reads a provider's QoS port over HTTP, past the telnet greeting that Dubbo sends to a client 500 ms late. */
final class Qos {
    private static final int TIMEOUT_MILLIS = 60_000;

    private Qos() {}

    static String get(int port, String path) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\n\r\n").getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            assertThat(reply).contains("HTTP/1.1 200 ");
            return reply.substring(reply.indexOf("HTTP/1.1 200 ")).split("\r\n\r\n", 2)[1];
        }
    }
}

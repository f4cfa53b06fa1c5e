package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.apache.dubbo.config.ProtocolConfig;

/** Plain HTTP/1.1 calls to a Triple port. */
public final class RestCalls {
    /** A service that only HTTP clients call. */
    public interface Desk {
        String greet(String name);
    }

    /** Dubbo finds no REST mapping in a lambda. */
    public static final class DeskService implements Desk {
        @Override
        public String greet(String name) {
            if (name.isEmpty()) {
                throw new IllegalArgumentException("no name");
            }
            return "hello " + name;
        }
    }

    private RestCalls() {}

    static void run(ProtocolConfig protocol) {
        Direct.service(Desk.class, null, new DeskService(), protocol).export();
        int port = protocol.getPort();
        Shop shop = Direct.reference(Shop.class, null, protocol).get();
        Outcomes.print("REST", () -> greet(port, "you"));
        Outcomes.print("REST exception", () -> greet(port, ""));
        Outcomes.print(
                "crowd, REST",
                () -> Crowd.gather(
                        call -> shop.context(true).isEmpty(), call -> Outcomes.of(() -> greet(port, "r" + call))));
    }

    private static String greet(int port, String name) throws IOException {
        return post(port, Desk.class.getName() + "/greet", "[\"" + name + "\"]");
    }

    private static String post(int port, String path, String json) throws IOException {
        HttpURLConnection http = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + "/" + path).toURL().openConnection();
        http.setReadTimeout(60_000);
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json");
        // The application's own header, which is no deadline.
        http.setRequestProperty("timeout", "30");
        http.setDoOutput(true);
        try (OutputStream body = http.getOutputStream()) {
            body.write(json.getBytes(StandardCharsets.UTF_8));
        }
        int status = http.getResponseCode();
        InputStream reply = status == HttpURLConnection.HTTP_OK ? http.getInputStream() : http.getErrorStream();
        try (BufferedReader text = new BufferedReader(new InputStreamReader(reply, StandardCharsets.UTF_8))) {
            return status + " " + text.readLine();
        }
    }
}

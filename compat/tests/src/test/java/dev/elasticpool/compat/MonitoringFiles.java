package dev.elasticpool.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the files in monitoring/. */
final class MonitoringFiles {
    static final Path ALERTS =
            Path.of("../../monitoring/alerts.yml").toAbsolutePath().normalize();
    static final Path ALERTS_TEST = ALERTS.resolveSibling("alerts-test.yml");

    private MonitoringFiles() {}

    /** Returns each one-word value of a key in the alerts, in order. */
    static List<String> ofAlerts(String key) throws IOException {
        return Pattern.compile("(?m)^[ -]*" + key + ": (\\S+)$")
                .matcher(Files.readString(ALERTS))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    static JsonNode dashboard() throws IOException {
        return new ObjectMapper()
                .readTree(ALERTS.resolveSibling("dashboard.json").toFile());
    }
}

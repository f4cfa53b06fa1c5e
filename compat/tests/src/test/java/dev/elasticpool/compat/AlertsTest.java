package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** What can be checked of monitoring/alerts.yml without Prometheus. */
class AlertsTest {
    @Test
    void everyAlertLinksToItsSectionOfTheManual() throws IOException {
        List<String> alerts = MonitoringFiles.ofAlerts("alert");

        assertThat(MonitoringFiles.ofAlerts("runbook"))
                .isNotEmpty()
                .isEqualTo(alerts.stream().map(AlertsTest::link).toList());
        assertThat(Files.readAllLines(Path.of("../../docs/on-call.md")))
                .containsAll(alerts.stream().map(alert -> "### " + alert).toList());
    }

    @Test
    void everyAlertFiresInARuleTest() throws IOException {
        // Only an alert that is expected to fire has its annotations spelt out.
        assertThat(Files.readString(MonitoringFiles.ALERTS_TEST))
                .contains(MonitoringFiles.ofAlerts("alert").stream()
                        .map(AlertsTest::link)
                        .toList());
    }

    private static String link(String alert) {
        return "docs/on-call.md#" + alert.toLowerCase(Locale.ROOT);
    }
}

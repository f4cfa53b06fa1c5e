package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.elasticpool.compat.apps.Lifetime;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recipes for one method's settings under Spring Boot, as the running provider reports them. */
@Tag("matrix")
class MethodSettingsIT {
    private static final List<String> RECIPE = List.of(
            "com.shop.Orders.report.max-running=10",
            "com.shop.Orders.report.call-priority=low",
            "com.shop.Orders.report.interrupt-late=true");

    private static final Path JAR = Cluster.ROOT.resolve("spring-boot/target/provider.jar");

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"method-yaml", "method-annotation", "method-prefix"})
    void setsThatMethodAndNoOther(String profile) throws Exception {
        assertThat(methodSettings(profile)).containsExactlyInAnyOrderElementsOf(RECIPE);
    }

    @Test
    void aSettingThatDubboDropsIsWarnedOf() throws Exception {
        try (Cluster cluster = new Cluster(Line.DUBBO_3_3, Jdk.DEFAULT, "method-mistyped")) {
            String mistyped = "dubbo.service.com.shop.Orders.reprot.parameters.max-running=7";
            Child provider = cluster.packaged(
                    JAR,
                    List.of("-Dport=" + Cluster.freePort(), "-Dspring.profiles.active=method-yaml", "-D" + mistyped));

            assertThat(provider.awaitOutput(Lifetime.READY).output().lines())
                    .filteredOn(line -> line.contains("is not in force"))
                    .singleElement()
                    .asString()
                    .contains(mistyped);
        }
    }

    @Test
    void aBeanMethodTakesThePrefix() throws Exception {
        assertThat(methodSettings("prefix-on-a-bean")).containsExactly("com.shop.Orders.report.max-running=10");
    }

    @Test
    void dubboCannotStartWithMethodsOnABeanMethod() throws Exception {
        try (Cluster cluster = new Cluster(Line.DUBBO_3_3, Jdk.DEFAULT, "methods-on-a-bean")) {
            Child provider = cluster.packaged(
                    JAR, List.of("-Dport=" + Cluster.freePort(), "-Dspring.profiles.active=methods-on-a-bean"));

            assertThat(provider.finish()).isOne();
            assertThat(provider.output()).contains("ClassCastException", "convertMethodConfigs");
        }
    }

    private static List<String> methodSettings(String profile) throws Exception {
        try (Cluster cluster = new Cluster(Line.DUBBO_3_3, Jdk.DEFAULT, profile)) {
            int qos = Cluster.freePort();
            cluster.packaged(
                            JAR,
                            List.of(
                                    "-Dport=" + Cluster.freePort(),
                                    "-Dspring.profiles.active=" + profile,
                                    "-Ddubbo.application.qos-enable=true",
                                    "-Ddubbo.application.qos-host=127.0.0.1",
                                    "-Ddubbo.application.qos-port=" + qos))
                    .awaitOutput(Lifetime.READY);
            JsonNode settings =
                    new ObjectMapper().readTree(Qos.get(qos, "/threadpool")).at("/pools/0/methodSettings");
            return settings.properties().stream()
                    .map(setting -> setting.getKey() + "=" + setting.getValue().asText())
                    .toList();
        }
    }
}

package dev.elasticpool.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.ManagedProvider;
import dev.elasticpool.compat.apps.PropertiesProvider;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Override rules, the command, the metrics and the MBeans, on the lines that the plugin is not compiled against. */
@Tag("matrix")
class OperationsIT {
    private static final String RULE_PATH = "/dubbo/config/dubbo/ManagedProvider-0.configurators";
    private static final String RULE = """
            configVersion: v2.7
            scope: application
            key: ManagedProvider-0
            enabled: true
            configs:
              - side: provider
                addresses: ["0.0.0.0:%d"]
                parameters: {%s}
            """;

    private static List<String> settings(int port, String... more) {
        List<String> settings = new ArrayList<>(List.of(
                "-Ddubbo.protocol.name=dubbo",
                "-Ddubbo.protocol.port=" + port,
                "-Ddubbo.protocol.threadpool=eager",
                "-Ddubbo.protocol.threads=20"));
        settings.addAll(List.of(more));
        return settings;
    }

    @ParameterizedTest(name = "Dubbo {0}")
    @EnumSource(names = {"DUBBO_3_2", "DUBBO_3_1", "DUBBO_2_7"})
    void theMBeanWorksAndARuleIsAppliedAndUndone(Line line) throws Exception {
        try (Cluster cluster = new Cluster(line, Jdk.DEFAULT, "rule");
                CuratorFramework zooKeeper = connect(cluster)) {
            int port = Cluster.freePort();
            List<String> settings = settings(port, "-Ddubbo.config-center.address=" + cluster.address());
            Child provider = cluster.withPlugin(ManagedProvider.class, settings).awaitOutput(Lifetime.READY);

            assertThat(provider.output())
                    .contains(
                            "JMX set: Changed: threads 20 -> 25",
                            "JMX limit: 25",
                            "JMX source: the threadpool command",
                            "JMX calls: Pool " + port + ": ",
                            "JMX stacks: Pool ",
                            "JMX reset: Changed: threads 25 -> 20");

            publish(zooKeeper, port, "threads: 30, queues: 7");
            provider.awaitOutput("changed by a rule: threads 20 -> 30, queues 0 -> 7");
            zooKeeper.delete().forPath(RULE_PATH);
            provider.awaitOutput("changed by a rule: threads 30 -> 20, queues 7 -> 0");

            assertThat(provider.succeed()).doesNotContain("changed by a setter", "ERROR dev.elasticpool");
        }
    }

    @ParameterizedTest(name = "Dubbo {0}")
    @EnumSource(names = {"DUBBO_3_2", "DUBBO_3_1", "DUBBO_2_7"})
    void aRuleThatNamesNoKnownPoolDoesNotStopStartUp(Line line) throws Exception {
        try (Cluster cluster = new Cluster(line, Jdk.DEFAULT, "bad-rule");
                CuratorFramework zooKeeper = connect(cluster)) {
            int port = Cluster.freePort();
            publish(zooKeeper, port, "threadpool: agressive");
            List<String> settings = settings(port, "-Ddubbo.config-center.address=" + cluster.address());
            Child provider = cluster.withPlugin(ManagedProvider.class, settings).awaitOutput(Lifetime.READY);

            assertThat(provider.succeed())
                    .contains("ignored a change by a rule: Bad thread pool setting threadpool=agressive");
        }
    }

    @ParameterizedTest(name = "Dubbo {0}")
    @EnumSource(names = "DUBBO_3_2")
    void theCommandAndTheMetricsWork(Line line) throws Exception {
        assertCommandAndMetrics(line, Jdk.DEFAULT, false);
    }

    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource(Jdk.WITH_VIRTUAL_THREADS)
    void theyAlsoWorkOnVirtualThreads(Jdk jdk) throws Exception {
        assertCommandAndMetrics(Line.DUBBO_3_3, jdk, true);
    }

    private static void assertCommandAndMetrics(Line line, Jdk jdk, boolean virtual) throws Exception {
        try (Cluster cluster = new Cluster(line, jdk, "qos")) {
            int qos = Cluster.freePort();
            cluster.withPluginAndMicrometer(
                            PropertiesProvider.class,
                            settings(
                                    Cluster.freePort(),
                                    "-Ddubbo.protocol.parameters.virtual-threads=" + virtual,
                                    "-Ddubbo.application.qos-enable=true",
                                    "-Ddubbo.application.qos-host=127.0.0.1",
                                    "-Ddubbo.application.qos-port=" + qos,
                                    "-Ddubbo.metrics.protocol=prometheus"))
                    .awaitOutput(Lifetime.READY);

            String summary = Qos.get(qos, "/threadpool");
            assertThat(summary).contains("\"kind\":\"eager\"", "\"limit\":20");
            if (virtual) {
                assertThat(summary).contains("\"virtual-threads\":\"true\"");
            } else {
                assertThat(summary).doesNotContain("virtual-threads");
            }
            assertThat(Qos.get(qos, "/metrics"))
                    .containsPattern("dubbo_thread_pool_limit\\{.*} 20.0")
                    .containsPattern("dubbo_thread_pool_shed_total\\{.*} 0.0")
                    .containsPattern("dubbo_thread_pool_reject_thread_count\\{.*} 0.0");
        }
    }

    private static CuratorFramework connect(Cluster cluster) {
        CuratorFramework zooKeeper =
                CuratorFrameworkFactory.newClient(URI.create(cluster.address()).getAuthority(), new RetryOneTime(100));
        zooKeeper.start();
        return zooKeeper;
    }

    private static void publish(CuratorFramework zooKeeper, int port, String parameters) throws Exception {
        byte[] rule = RULE.formatted(port, parameters).getBytes(UTF_8);
        zooKeeper.create().orSetData().creatingParentsIfNeeded().forPath(RULE_PATH, rule);
    }
}

package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.EveryPoolProvider;
import dev.elasticpool.compat.apps.GenericCalls;
import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.MethodTimeoutConsumer;
import dev.elasticpool.compat.apps.QuietMethod;
import dev.elasticpool.compat.apps.SelfCaller;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The first release of each line, and those at which Dubbo changed something that the plugin touches. */
@Tag("matrix")
class OldReleasesIT {
    private static final String INERT = "dubbo-elastic-threadpool is inert";
    private static final String FAIR_POOL = "threadpool=eager,threads=" + Crowd.THREADS + ",queues=100,shed-late=true";

    @ParameterizedTest(name = "Dubbo {0}")
    @ValueSource(strings = {"2.7.0", "2.7.3", "2.7.5", "2.7.6"})
    void theJarIsInertAndSaysSo(String version) throws Exception {
        try (Cluster cluster = Cluster.direct(new Release(version), "inert")) {
            for (String settings : List.of("", "threadpool=eager")) {
                Child child = serve(cluster, Cluster.freePort(), settings, "other thread");

                assertThat(child.lineWith(INERT)).contains("WARN");
                assertThat(child.output()).doesNotContain("Elastic pool");
            }
        }
    }

    @ParameterizedTest(name = "Dubbo {0}")
    @ValueSource(strings = {"2.7.7", "2.7.15", "3.0.0", "3.0.15", "3.1.0", "3.2.0", "3.3.0"})
    void thePoolsWork(String version) throws Exception {
        try (Cluster cluster = Cluster.direct(new Release(version), "works")) {
            assertThat(serve(cluster, Cluster.freePort(), "", "other thread").output())
                    .doesNotContain(INERT, "Elastic pool");

            int port = Cluster.freePort();

            Child child = serve(cluster, port, "threadpool=eager", "elastic worker", FAIR_POOL);
            assertThat(child.output())
                    .contains("Elastic pool " + port + " started")
                    .doesNotContain(INERT);
            assertThat(child.lineWith(QuietMethod.PREFIX)).endsWith(QuietMethod.SERVED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aGenericCallCountsAsTheMethodThatItNames(Line line) throws Exception {
        try (Cluster cluster = Cluster.direct(line, "generic")) {
            Child child = cluster.withPlugin(GenericCalls.class, List.of(Cluster.portsArgument(Cluster.freePorts(1))));
            assertThat(child.outcomes())
                    .containsExactly("$invoke: 1 at once, 7 waiting", "$invokeAsync: 1 at once, 7 waiting");
        }
    }

    /** Such a consumer sends its interface's timeout, although it waits for as long as the method's. */
    @Test
    void aCallFrom276IsNotShedByItsInterfacesTimeout() throws Exception {
        try (Cluster cluster = Cluster.direct(Line.DUBBO_3_3, "method-timeout")) {
            List<Integer> ports = Cluster.freePorts(4);
            List<String> arguments = new ArrayList<>(List.of("-Ddubbo.application.name=provider", "dubbo"));
            ports.forEach(port -> arguments.add(port.toString()));
            Child provider =
                    cluster.withPlugin(EveryPoolProvider.class, arguments).awaitOutput(Lifetime.READY);
            assertThat(provider.lineWith("Elastic pool " + ports.get(3) + " started"))
                    .contains(" threads=1,", "shed-late=true");

            Child consumer = cluster.withoutPlugin(
                    new Release("2.7.6"),
                    MethodTimeoutConsumer.class,
                    List.of(Cluster.portsArgument(List.of(ports.get(0), ports.get(3)))));

            assertThat(consumer.outcomes()).containsExactly("the call that waited: 2");
        }
    }

    private static Child serve(Cluster cluster, int port, String settings, String thread, String... more)
            throws Exception {
        List<String> arguments =
                new ArrayList<>(List.of(Cluster.portsArgument(List.of(port, Cluster.freePort())), settings));
        arguments.addAll(List.of(more));
        Child child = cluster.withPlugin(SelfCaller.class, arguments);
        List<String> log = child.succeed().lines().toList();

        assertThat(log)
                .filteredOn(line -> line.startsWith("Call ran on "))
                .hasSize(3)
                .allMatch(line -> line.contains(thread + " DubboServerHandler"));
        assertThat(log)
                .filteredOn(line -> line.contains("Start NettyServer bind"))
                .isNotEmpty()
                .allMatch(line -> line.contains("bind /127.0.0.1:"));
        assertThat(log)
                .noneMatch(line -> line.contains("ERROR dev.elasticpool") || line.contains("Exception in thread"))
                .noneMatch(line -> line.contains("dev.elasticpool") && line.matches(".*(Failed to|NoClassDefFound).*"))
                .noneMatch(line ->
                        line.matches(".*(NoSuchMethod|NoSuchField|AbstractMethod|IncompatibleClassChange)Error.*"));
        return child;
    }
}

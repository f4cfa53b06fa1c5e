package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.compat.apps.LargeCalls;
import dev.elasticpool.compat.apps.Lifetime;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A provider with a heap of 256 MB, four stuck threads and a long queue is sent 300 calls of 1 MB. */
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
}

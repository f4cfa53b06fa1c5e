package dev.elasticpool.internal.pool;

import static dev.elasticpool.internal.pool.Stage.PATIENCE_SECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapGuardTest {
    @Test
    void garbageMadeSinceTheLastCollectionIsNoShortage() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-Xms64m",
                        "-Xmx64m",
                        "-Xmn60m",
                        "-XX:SurvivorRatio=30",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HeapOfGarbage.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(process.waitFor(PATIENCE_SECONDS, SECONDS)).isTrue();
            assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .contains("garbage: false", "live: true");
        } finally {
            process.destroyForcibly();
        }
    }

    /** Asks the guard about a heap that is full of garbage, and then about one as full of live data. */
    static final class HeapOfGarbage {
        public static void main(String[] args) {
            HeapGuard guard = new HeapGuard();
            List<byte[]> data = new ArrayList<>();
            System.gc();
            fill(data);
            data.clear();
            boolean withGarbage = guard.isShort(10_000);
            System.gc();
            fill(data);
            System.gc();
            fill(data);
            boolean withLiveData = guard.isShort(10_000);
            data.clear();
            System.out.println("garbage: " + withGarbage + ", live: " + withLiveData);
        }

        private static void fill(List<byte[]> data) {
            Runtime runtime = Runtime.getRuntime();
            while (runtime.totalMemory() - runtime.freeMemory() < 0.88 * runtime.maxMemory()) {
                data.add(new byte[64 * 1024]);
            }
        }
    }
}

package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;

/** A release line of Dubbo, and the class path that its module resolved. */
enum Line implements Dubbo {
    DUBBO_3_3("3.3.7"),
    DUBBO_3_2("3.2.19"),
    DUBBO_3_1("3.1.11"),
    DUBBO_2_7("2.7.23");

    private final String version;

    Line(String version) {
        this.version = version;
    }

    /** Whether providers publish their pool's name, which Dubbo stopped in 3.2.11. */
    boolean publishesPoolName() {
        return this == DUBBO_3_1 || this == DUBBO_2_7;
    }

    @Override
    public String classPath() throws IOException {
        String module = "dubbo-" + version.substring(0, version.lastIndexOf('.'));
        String classPath = Files.readString(Cluster.ROOT.resolve(module).resolve("target/classpath.txt"));
        assertThat(classPath)
                .contains("dubbo-" + version + ".jar")
                .doesNotContain("micrometer", "dubbo-elastic-threadpool");
        return classPath;
    }

    @Override
    public String toString() {
        return version;
    }
}

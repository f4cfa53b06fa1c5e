package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An old release of Dubbo. It borrows the libraries of the nearest line, so it needs no module of its own. */
record Release(String version) implements Dubbo {
    @Override
    public String classPath() throws IOException {
        Line line = switch (version.substring(0, version.lastIndexOf('.'))) {
            case "2.7" -> Line.DUBBO_2_7;
            case "3.0", "3.1" -> Line.DUBBO_3_1;
            case "3.2" -> Line.DUBBO_3_2;
            default -> Line.DUBBO_3_3;
        };
        Path jar = Cluster.ROOT.resolve("downloads/target/dependency/dubbo-" + version + ".jar");
        assertThat(jar).as("a release that downloads/pom.xml lists").exists();
        return Stream.of(line.classPath().split(File.pathSeparator))
                .map(entry -> entry.endsWith("dubbo-" + line + ".jar") ? jar.toString() : entry)
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Override
    public String toString() {
        return version;
    }
}

package dev.elasticpool.compat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A JDK to start child JVMs with. */
record Jdk(Path home) {
    static final Jdk DEFAULT = new Jdk(Path.of(System.getProperty("java.home")));

    /** Returns the JDK that runs the tests, and those in the property {@code compat.jdks}. */
    static List<Jdk> all() {
        Stream<Jdk> more = Arrays.stream(System.getProperty("compat.jdks", "").split(","))
                .filter(home -> !home.isBlank())
                .map(home -> new Jdk(Path.of(home.strip())));
        return Stream.concat(Stream.of(DEFAULT), more).distinct().toList();
    }

    /** Returns the start of a command that runs the given Dubbo. */
    List<String> command(Dubbo dubbo) {
        List<String> command = new ArrayList<>();
        command.add(home.resolve("bin/java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms96m", "-Xmx256m"));
        if (dubbo != Line.DUBBO_3_3) {
            // Dubbo's own need, with or without the plugin. JDK 8 has no such option, and is told to skip it.
            command.add("-XX:+IgnoreUnrecognizedVMOptions");
            command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
            command.add("--add-opens=java.base/java.math=ALL-UNNAMED");
        }
        return command;
    }

    @Override
    public String toString() {
        return home.getFileName().toString();
    }
}

package dev.elasticpool.compat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A JDK to start child JVMs with. Its feature is 8, 17 and so on. */
record Jdk(Path home, int feature) {
    static final Jdk DEFAULT = at(System.getProperty("java.home"));

    /** The source for a test that runs on each JDK that has virtual threads. */
    static final String WITH_VIRTUAL_THREADS = "dev.elasticpool.compat.Jdk#withVirtualThreads";

    /** Returns the JDK that runs the tests, and those in the property {@code compat.jdks}. */
    static List<Jdk> all() {
        Stream<Jdk> more = Arrays.stream(System.getProperty("compat.jdks", "").split(","))
                .filter(home -> !home.isBlank())
                .map(home -> at(home.strip()));
        return Stream.concat(Stream.of(DEFAULT), more).distinct().toList();
    }

    static Stream<Jdk> withVirtualThreads() {
        return all().stream().filter(jdk -> jdk.feature() >= 21);
    }

    private static Jdk at(String home) {
        try {
            // Not every build has a release file.
            Process java = new ProcessBuilder(Path.of(home, "bin/java").toString(), "-version").start();
            String version = new String(java.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Jdk(
                    Path.of(home), Integer.parseInt(version.replaceFirst("(?s).*version \"(?:1\\.)?(\\d+).*", "$1")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        return "jdk" + feature();
    }
}

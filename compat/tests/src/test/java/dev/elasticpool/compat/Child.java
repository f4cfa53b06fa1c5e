package dev.elasticpool.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.elasticpool.compat.apps.Outcomes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A child JVM, with all its output in one file. */
final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Process process;
    private final Path log;

    Child(List<String> command, Map<String, String> environment, Path log) throws IOException {
        this.log = log;
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        process = builder.directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    String output() throws IOException {
        // Unlike UTF-8, this accepts a file that ends in half a character.
        return Files.readString(log, StandardCharsets.ISO_8859_1);
    }

    /** Returns the one line of output that has the given text. */
    String lineWith(String text) throws IOException {
        List<String> lines =
                output().lines().filter(line -> line.contains(text)).toList();
        assertThat(lines).as("lines with '%s' in %s", text, log).hasSize(1);
        return lines.get(0);
    }

    List<String> warnings() throws IOException {
        return output().lines().filter(line -> line.contains("WARN")).toList();
    }

    /** Returns what a child that must end well printed through {@link Outcomes}, without the prefix. */
    List<String> outcomes() throws IOException, InterruptedException {
        return succeed()
                .lines()
                .filter(line -> line.startsWith(Outcomes.PREFIX))
                .map(line -> line.substring(Outcomes.PREFIX.length()))
                .toList();
    }

    Child awaitOutput(String text) throws IOException {
        await("'" + text + "' in " + log).atMost(PATIENCE).until(() -> !process.isAlive() || output().contains(text));
        assertThat(output()).as(log.toString()).contains(text);
        return this;
    }

    /** Closes standard input, which stops a provider, and returns the exit code. */
    int finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("exit, see %s", log)
                .isTrue();
        return process.exitValue();
    }

    /** Returns all the output of a child that must end well. */
    String succeed() throws IOException, InterruptedException {
        assertThat(finish()).as("exit code, see %s", log).isZero();
        return output();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

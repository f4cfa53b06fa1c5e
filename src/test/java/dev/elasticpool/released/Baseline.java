package dev.elasticpool.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** Facts about the released jar, one on each line of a file. A build may add facts, and may lose none. */
final class Baseline {
    private static final Path RELEASED = Path.of("src/test/resources/released");
    private static final Path BUILT = Path.of("target/released");

    private Baseline() {}

    /** Also writes the facts to a file of the same name, which a release makes the next baseline. */
    static void assertKept(String file, Collection<String> facts) throws IOException {
        Files.write(Files.createDirectories(BUILT).resolve(file), new TreeSet<>(facts));
        List<String> released = Files.readAllLines(RELEASED.resolve(file));
        assertThat(released).as("%s", RELEASED.resolve(file)).isNotEmpty();
        assertThat(released.stream().filter(fact -> !facts.contains(fact)).toList())
                .as("Released, but lost or changed; this build's facts are in %s", BUILT.resolve(file))
                .isEmpty();
    }
}

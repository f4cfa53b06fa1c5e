package dev.elasticpool.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.Stream;

/** Where a suite's output goes: progress to the terminal, and a page and charts for each row to a folder. */
public final class Results {
    private final Instant start = Instant.now();

    /** Read at the start, since a suite may pin this JVM later. */
    private final int cores = Runtime.getRuntime().availableProcessors();

    private final Path folder;
    private final String suite;
    private final Plan plan;

    public Results(Path root, String suite, Plan plan) throws IOException {
        Path parent = plan.length() == Plan.Length.SMOKE ? root.resolve("smoke") : root;
        this.folder = parent.resolve("jdk" + Runtime.version().feature());
        this.suite = suite;
        this.plan = plan;
        Files.createDirectories(folder.resolve("logs"));
    }

    public Path folder() {
        return folder;
    }

    public Path log(String name) {
        return folder.resolve("logs").resolve(suite + "-" + name + ".log");
    }

    public void progress(String message) {
        Duration spent = Duration.between(start, Instant.now());
        System.out.printf("[%s %d:%02d] %s%n", suite, spent.toMinutes(), spent.toSecondsPart(), message);
    }

    /** Saves a chart, and returns the Markdown that shows it. */
    public String chart(String name, String title, String svg) throws IOException {
        Path file = file(name, ".svg");
        Files.writeString(file, svg);
        return "![" + title + "](" + file.getFileName() + ")\n\n";
    }

    /** Saves and prints a row's page, and joins all the folder's pages into {@code README.md}. */
    public void page(String row, String title, String body) throws IOException {
        String text = "## " + title + "\n\n" + body + conditions() + "\n\n";
        Files.writeString(file(row, ".md"), text);
        System.out.print("\n" + text);

        Path index = folder.resolve("README.md");
        StringBuilder all = new StringBuilder("# Benchmark results\n\n");
        try (Stream<Path> files = Files.list(folder)) {
            for (Path page : files.sorted().toList()) {
                if (page.toString().endsWith(".md") && !page.equals(index)) {
                    all.append(Files.readString(page));
                }
            }
        }
        Files.writeString(index, all);
    }

    /** A run of some pools, or with other settings, must not replace the results of a run of all. */
    private Path file(String name, String extension) {
        boolean whole = plan.pools().isEmpty() && plan.value("--set=").isEmpty();
        return folder.resolve(suite + "-" + name + (whole ? "" : "-partial") + extension);
    }

    private String conditions() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "Measured in %s mode at %s: JDK %s, %s %s, %d cores, %d GB.",
                plan.length().name().toLowerCase(Locale.ROOT),
                Instant.now().truncatedTo(ChronoUnit.MINUTES),
                Runtime.version(),
                system.getName(),
                system.getArch(),
                cores,
                Math.round(system.getTotalMemorySize() / (double) (1 << 30)));
    }
}

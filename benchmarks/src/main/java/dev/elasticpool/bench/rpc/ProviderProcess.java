package dev.elasticpool.bench.rpc;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts and drives a {@link Provider}, with this JVM's flags. */
final class ProviderProcess implements AutoCloseable {
    private static final AtomicInteger GROUPS = new AtomicInteger();

    /** Time on a core, and how often a thread was put on one. */
    record Usage(long cpuNanos, long switches) {
        static final Usage NONE = new Usage(0, 0);

        Usage plus(Usage other) {
            return new Usage(cpuNanos + other.cpuNanos, switches + other.switches);
        }

        Usage minus(Usage other) {
            return new Usage(cpuNanos - other.cpuNanos, switches - other.switches);
        }
    }

    private final Process process;
    private final PrintWriter requests;
    private final BufferedReader answers;
    private final Path log;
    private final Map<Path, Usage> usageByThread = new HashMap<>();

    /** With {@code oneCore}, the provider runs on core 0 alone. */
    ProviderProcess(Jars jars, boolean oneCore, Path log) throws IOException {
        List<String> command = new ArrayList<>(oneCore ? List.of("taskset", "-c", "0") : List.of());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.add("-Dorg.slf4j.simpleLogger.log.dev.elasticpool=info");
        command.addAll(List.of("-cp", jars.classPath(), Provider.class.getName()));
        this.log = log;
        process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        requests = new PrintWriter(process.outputWriter(), true);
        answers = process.inputReader();
    }

    static String newGroup() {
        return "service-" + GROUPS.incrementAndGet();
    }

    /** Exports a service on a port of its own, and so with a fresh pool. Returns the port. */
    int export(String group, String protocol, int slowness, Scenario scenario, String settings) throws IOException {
        return (int) ask("export", group, protocol, slowness, scenario.text(), settings);
    }

    /** Exports a service with the one method {@link Work#call}, and connects to it. */
    Caller export(String protocol, int millis, int databaseConnections, String settings, int timeoutMillis)
            throws IOException {
        Scenario scenario = Scenario.parse("connections=" + databaseConnections + "; call sleep=" + millis + " timeout="
                + timeoutMillis + (databaseConnections > 0 ? " db" : ""));
        String group = newGroup();
        int port = export(group, protocol, 1, scenario, settings);
        return new Caller(
                new Caller.Address(protocol, group, List.of(port)), scenario.flow("call"), Caller.Routing.DIRECT);
    }

    long reconnections(Caller caller) throws IOException {
        return ask("reconnections", caller.group());
    }

    /** In steps of 10 ms. */
    long cpuNanos() throws IOException {
        return ask("cpu");
    }

    /**
     * The kernel's exact counts for every thread, the collector's and the compiler's too. A thread that has ended counts
     * as it was last seen: left out, it would take its whole life off the turn in which it ended.
     */
    Usage usage() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads.toList()) {
                try {
                    String[] counts =
                            Files.readString(thread.resolve("schedstat")).trim().split(" ");
                    usageByThread.put(thread, new Usage(Long.parseLong(counts[0]), Long.parseLong(counts[2])));
                } catch (IOException failure) {
                    if (Files.exists(thread)) {
                        throw failure;
                    }
                }
            }
        }
        return usageByThread.values().stream().reduce(Usage.NONE, Usage::plus);
    }

    long residentBytes() throws IOException {
        return 1024
                * Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                        .filter(line -> line.startsWith("VmRSS:"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
    }

    /** Sends one of the requests that {@link Provider} lists. */
    synchronized long ask(Object... fields) throws IOException {
        requests.println(Stream.of(fields).map(String::valueOf).collect(Collectors.joining("\t")));
        String answer = answers.readLine();
        if (answer == null) {
            throw new IOException("The provider stopped: see " + log);
        }
        return Long.parseLong(answer);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package dev.elasticpool.compat;

import dev.elasticpool.executor.ElasticExecutor;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;

/** One test's ZooKeeper and child JVMs, all on loopback. Their logs stay under {@code target/clusters}. */
final class Cluster implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("compat.root")).normalize();

    /** Dubbo swaps 127.0.0.1 for the machine's network address, but accepts this spelling of it. */
    private static final String LOOPBACK = "::ffff:127.0.0.1";

    /** Below the ports that systems give to outgoing connections, so none is taken between the check and its use. */
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(23_000);

    /** A run claims this many ports by keeping the first of them open, so two runs on a machine never pick the same. */
    private static final int BLOCK = 100;

    private static final List<ServerSocket> CLAIMS = new ArrayList<>();

    private final Dubbo line;
    private final Jdk jdk;
    private final Path folder;
    /** Null where consumers are given their providers' addresses. */
    private final TestingServer zooKeeper;

    private final Map<String, String> environment = new HashMap<>();
    private final List<Child> children = new ArrayList<>();

    Cluster(Line line, Jdk jdk, String name) throws Exception {
        this(line, jdk, name, true);
    }

    private Cluster(Dubbo line, Jdk jdk, String name, boolean registry) throws Exception {
        this.line = line;
        this.jdk = jdk;
        Path clusters = Files.createDirectories(ROOT.resolve("tests/target/clusters"));
        folder = Files.createTempDirectory(clusters, String.join("-", name, line.toString(), jdk.toString(), ""));
        zooKeeper = registry ? startZooKeeper(folder) : null;
    }

    /** Returns a cluster with no ZooKeeper, whose programs name their own applications. */
    static Cluster direct(Dubbo dubbo, String name) throws Exception {
        return direct(dubbo, Jdk.DEFAULT, name);
    }

    static Cluster direct(Dubbo dubbo, Jdk jdk, String name) throws Exception {
        return new Cluster(dubbo, jdk, name, false);
    }

    private static TestingServer startZooKeeper(Path folder) throws Exception {
        File data = Files.createDirectory(folder.resolve("zookeeper")).toFile();
        Map<String, Object> settings = Map.of("clientPortAddress", "127.0.0.1", "admin.enableServer", "false");
        InstanceSpec spec =
                new InstanceSpec(data, freePort(), freePort(), freePort(), true, -1, -1, -1, settings, "127.0.0.1");
        return new TestingServer(spec, true);
    }

    static synchronized int freePort() {
        while (true) {
            int port = NEXT_PORT.getAndIncrement();
            boolean startsBlock = port % BLOCK == 0;
            try {
                ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                if (!startsBlock) {
                    socket.close();
                    return port;
                }
                CLAIMS.add(socket);
            } catch (BindException inUse) {
                NEXT_PORT.set(port + (startsBlock ? BLOCK : 1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static List<Integer> freePorts(int count) {
        return Stream.generate(Cluster::freePort).limit(count).toList();
    }

    /** Returns the argument from which a program takes its ports, in order. */
    static String portsArgument(List<Integer> ports) {
        return ports.stream().map(String::valueOf).collect(Collectors.joining(",", "-Dports=", ""));
    }

    /** Returns the folder that holds this cluster's logs, for other files of the test's. */
    Path folder() {
        return folder;
    }

    /** Sets an environment variable for the children that start from now on. */
    void setEnvironment(String name, String value) {
        environment.put(name, value);
    }

    /** Returns the URL of this ZooKeeper. It ends in a query, to which more can be added. */
    String address() {
        return "zookeeper://127.0.0.1:" + zooKeeper.getPort() + "?timeout=60000";
    }

    /** Starts a program that has the plugin's jar. Arguments that begin with a hyphen go to the JVM. */
    Child withPlugin(Class<?> main, List<String> arguments) throws Exception {
        return withPluginAnd(List.of(), main, arguments);
    }

    /** The same, with more jars. */
    Child withPluginAnd(List<String> more, Class<?> main, List<String> arguments) throws Exception {
        List<String> jars = new ArrayList<>(List.of(pluginJar().toString(), line.classPath()));
        jars.addAll(more);
        return start(line, main, String.join(File.pathSeparator, jars), arguments);
    }

    /** The same, with what Dubbo needs for a Prometheus endpoint. */
    Child withPluginAndMicrometer(Class<?> main, List<String> arguments) throws Exception {
        List<String> jars = new ArrayList<>();
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (jar.matches(".*(micrometer|simpleclient|HdrHistogram|LatencyUtils)[^/]*\\.jar")) {
                jars.add(jar);
            }
        }
        return withPluginAnd(jars, main, arguments);
    }

    /** Starts a program that lacks the plugin's jar. Arguments that begin with a hyphen go to the JVM. */
    Child withoutPlugin(Class<?> main, List<String> arguments) throws Exception {
        return withoutPlugin(line, main, arguments);
    }

    /** The same, on a Dubbo line that may not be the cluster's. */
    Child withoutPlugin(Dubbo dubbo, Class<?> main, List<String> arguments) throws Exception {
        return start(dubbo, main, dubbo.classPath(), arguments);
    }

    /** Starts a program from a jar that holds it and the plugin. */
    Child shaded(Path jar, Class<?> main, List<String> arguments) throws IOException {
        List<String> program = List.of("-cp", jar + File.pathSeparator + line.classPath(), main.getName());
        return start(line, main.getSimpleName(), program, arguments);
    }

    /** Starts an executable jar, with nothing else on the class path. */
    Child packaged(Path jar, List<String> arguments) throws IOException {
        return start(line, "packaged", List.of("-jar", jar.toString()), arguments);
    }

    private Child start(Dubbo dubbo, Class<?> main, String classPath, List<String> arguments) throws Exception {
        List<String> program = List.of("-cp", jarOf(main) + File.pathSeparator + classPath, main.getName());
        return start(dubbo, main.getSimpleName(), program, arguments);
    }

    private Child start(Dubbo dubbo, String role, List<String> program, List<String> arguments) throws IOException {
        String name = role + "-" + children.size();
        List<String> command = jdk.command(dubbo);
        command.addAll(List.of(
                "-Duser.home=" + folder.resolve(name),
                "-DDUBBO_IP_TO_BIND=" + LOOPBACK,
                "-Ddubbo.application.logger=slf4j",
                "-Ddubbo.application.qos-enable=false",
                "-Ddubbo.application.metadata-service-port=" + freePort(),
                "-Ddubbo.registry.address=" + (zooKeeper == null ? "N/A" : address()),
                "-Ddubbo.consumer.parameters.connect.timeout=60000",
                "-Ddubbo.service.shutdown.wait=300",
                "-Dorg.slf4j.simpleLogger.log.org.apache.zookeeper=warn"));
        if (zooKeeper != null) {
            command.add("-Ddubbo.application.name=" + name);
        }
        arguments.stream().filter(argument -> argument.startsWith("-")).forEach(command::add);
        command.addAll(program);
        arguments.stream().filter(argument -> !argument.startsWith("-")).forEach(command::add);
        Child child = new Child(command, environment, folder.resolve(name + ".log"));
        children.add(child);
        return child;
    }

    /** Returns the jar under test, or the one in the property {@code compat.jar}. */
    static Path pluginJar() throws URISyntaxException {
        return Path.of(
                System.getProperty("compat.jar", jarOf(ElasticExecutor.class).toString()));
    }

    static Path jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    @Override
    public void close() throws IOException {
        children.forEach(Child::close);
        if (zooKeeper != null) {
            zooKeeper.close();
        }
    }
}

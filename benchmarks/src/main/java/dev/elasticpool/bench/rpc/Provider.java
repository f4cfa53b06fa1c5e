package dev.elasticpool.bench.rpc;

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.store.DataStore;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;

/**
 * The provider's JVM. It answers each line of its input with one number, and halts when the input ends, so that it
 * cannot outlive the benchmark. Tabs separate a line's fields.
 *
 * <ul>
 *   <li>{@code export GROUP PROTOCOL SLOWNESS SCENARIO SETTINGS}: the port of a new service, with a new pool
 *   <li>{@code front GROUP PROTOCOL CALLS SCENARIO SETTINGS NEXT_GROUP NEXT_PORT}: the same, for a service that makes
 *       so many calls to the next for each of its own
 *   <li>{@code generate GROUP PROTOCOL SEED CAP SETTINGS}: the same, for a {@link GeneratedProvider}
 *   <li>{@code begin GROUP}, {@code stop GROUP}, {@code forget GROUP}, {@code running GROUP},
 *       {@code started GROUP FLOW}, {@code busy GROUP FLOW SECOND} and {@code
 *       reconnections GROUP}: see {@link Jobs}
 *   <li>{@code prestart PORT}: starts the core threads of that port's pool, which a provider in service has long had
 *   <li>{@code shutdown PORT}: ends that pool, so that the threads of past trials do not pile up
 *   <li>{@code await PORT}: waits until that pool has ended
 *   <li>{@code cpu}: the nanoseconds of CPU that this process has used
 *   <li>{@code heap}: the bytes in use after a full collection
 * </ul>
 */
public final class Provider {
    private final Map<String, Jobs> services = new HashMap<>();

    private final Map<String, GeneratedProvider> generated = new HashMap<>();

    private Provider() {}

    public static void main(String[] args) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            Loopback.application(Loopback.PROVIDER);
            Provider provider = new Provider();
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                answers.println(provider.answer(line.split("\t")));
            }
        } catch (IOException | SQLException | InterruptedException | RuntimeException | LinkageError failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private long answer(String[] fields) throws IOException, SQLException, InterruptedException {
        Jobs jobs = fields.length > 1 ? services.get(fields[1]) : null;
        return switch (fields[0]) {
            case "export" ->
                export(
                        fields[1],
                        protocol(fields[2], fields[5]),
                        Scenario.parse(fields[4]),
                        Integer.parseInt(fields[3]));
            case "front" ->
                front(
                        fields[1],
                        protocol(fields[2], fields[5]),
                        Scenario.parse(fields[4]),
                        Integer.parseInt(fields[3]),
                        new Caller.Address(fields[2], fields[6], List.of(Integer.valueOf(fields[7]))));
            case "generate" -> {
                ProtocolConfig protocol = protocol(fields[2], fields[5]);
                generated.put(
                        fields[1],
                        new GeneratedProvider(
                                fields[1], protocol, Long.parseLong(fields[3]), Integer.parseInt(fields[4])));
                yield protocol.getPort();
            }
            case "begin" -> {
                (jobs == null ? (Runnable) generated.get(fields[1])::begin : (Runnable) jobs::begin).run();
                yield 0;
            }
            case "stop" -> {
                (jobs == null ? (Runnable) generated.remove(fields[1])::stop : (Runnable) jobs::stop).run();
                yield 0;
            }
            case "started" -> jobs.started(Integer.parseInt(fields[2]));
            case "forget" -> {
                jobs.forget();
                yield 0;
            }
            case "running" -> jobs.running();
            case "heap" -> {
                System.gc();
                yield ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            }
            case "busy" -> jobs.busyNanos(Integer.parseInt(fields[2]), Integer.parseInt(fields[3]));
            case "reconnections" -> jobs.reconnections();
            case "prestart" -> pool(fields[1]) instanceof ThreadPoolExecutor pool ? pool.prestartAllCoreThreads() : 0;
            case "shutdown" -> {
                pool(fields[1]).shutdown();
                yield 0;
            }
            case "await" -> pool(fields[1]).awaitTermination(1, TimeUnit.MINUTES) ? 1 : 0;
            case "cpu" ->
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
            default -> throw new IllegalArgumentException("Unknown request: " + fields[0]);
        };
    }

    private int export(String group, ProtocolConfig protocol, Scenario scenario, int slowness) throws SQLException {
        Jobs jobs = new Jobs(scenario, slowness);
        Caller.Address self = new Caller.Address(protocol.getName(), group, List.of(protocol.getPort()));
        scenario.flows().stream()
                .map(flow -> self.of(flow).group())
                .distinct()
                .forEach(each -> service(each, protocol, new Handler(jobs::run, jobs::runNested))
                        .export());
        jobs.connectNestedCalls(self);
        services.put(group, jobs);
        return protocol.getPort();
    }

    private static int front(String group, ProtocolConfig protocol, Scenario scenario, int calls, Caller.Address next) {
        Flow flow = scenario.flows().get(0);
        Caller caller = Caller.waiting(
                next, Flow.of(flow.method(), Loopback.PROVIDER, flow.timeoutMillis()), scenario.routing());
        IntConsumer passOn = argument -> IntStream.range(0, calls).forEach(call -> caller.callAndWait(argument));
        service(group, protocol, new Handler(passOn, null)).export();
        return protocol.getPort();
    }

    private static ProtocolConfig protocol(String protocolName, String settings) throws IOException {
        int port = freePort();
        ProtocolConfig protocol = new ProtocolConfig(protocolName, port);
        protocol.setId("port-" + port);
        protocol.setHost(Loopback.HOST);
        Map<String, String> parameters = Words.parse(settings);
        if (settings.contains("sentinel-")) {
            SentinelRules.load(parameters);
        }
        protocol.setParameters(parameters);

        return protocol;
    }

    static ServiceConfig<Work> service(String group, ProtocolConfig protocol, Work handler) {
        ServiceConfig<Work> service = new ServiceConfig<>();
        service.setInterface(Work.class);
        service.setGroup(group);
        // Among groups of one version, Dubbo searches the class path on every call, which costs more than the call.
        service.setVersion(group);
        service.setRef(handler);
        service.setProtocol(protocol);
        return service;
    }

    private static ExecutorService pool(String port) {
        DataStore store =
                Loopback.application(Loopback.PROVIDER).getApplicationModel().getDefaultExtension(DataStore.class);
        return (ExecutorService) store.get(CommonConstants.EXECUTOR_SERVICE_COMPONENT_KEY, port);
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}

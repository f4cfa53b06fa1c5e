package dev.elasticpool.bench.rpc;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.rpc.RpcContext;

/** A flow's calls from Dubbo 2.7, in a JVM of its own. It sets no timeout, and so waits Dubbo's 1 s and sends none. */
@SuppressWarnings("deprecation") // It keeps to what Dubbo 2.7 has.
public final class OldConsumer implements Sender {
    private final Work work;
    private final int flow;

    private OldConsumer(String group, String port, int flow) {
        this.flow = flow;
        ApplicationConfig application = new ApplicationConfig("old");
        application.setQosEnable(false);
        ReferenceConfig<Work> reference = new ReferenceConfig<>();
        reference.setApplication(application);
        reference.setRegistry(new RegistryConfig(RegistryConfig.NO_AVAILABLE));
        reference.setInterface(Work.class);
        reference.setGroup(group);
        reference.setVersion(group);
        reference.setUrl("dubbo://[" + Loopback.HOST + "]:" + port);
        reference.setRetries(0);
        reference.setAsync(true);
        work = reference.get();
    }

    /** Takes a group, a port, a scenario, a flow's index and the seconds. It connects, and sends on a line of input. */
    public static void main(String[] args) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        try {
            Flow flow = Scenario.parse(args[2]).flows().get(Integer.parseInt(args[3]));
            OldConsumer consumer = new OldConsumer(args[0], args[1], flow.index());
            consumer.call().join();
            answers.println("ready");
            if (System.in.read() >= 0) {
                long[] schedule = flow.arrivals().schedule(Integer.parseInt(args[4]), flow.index());
                for (Trace.Call call :
                        Load.openLoop(consumer, System.nanoTime(), schedule).calls()) {
                    answers.println(call.dueNanos() + " " + call.lagNanos() + " " + call.latencyNanos() + " "
                            + call.outcome() + " " + call.gotResult());
                }
            }
        } catch (IOException | RuntimeException | LinkageError failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Starts that JVM, and returns what makes it send. */
    static Supplier<Trace> start(Caller.Address address, Scenario scenario, Flow flow, int seconds) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--add-opens=java.base/java.math=ALL-UNNAMED",
                        "-Duser.home=" + System.getProperty("user.home"),
                        "-Ddubbo.application.logger=slf4j",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        "-cp",
                        System.getProperty("bench.old"),
                        OldConsumer.class.getName(),
                        address.group(),
                        address.ports().get(0).toString(),
                        scenario.text(),
                        Integer.toString(flow.index()),
                        Integer.toString(seconds))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.inputReader().readLine() == null) {
            throw new IOException("The Dubbo 2.7 consumer did not start");
        }
        return () -> {
            new PrintWriter(process.outputWriter(), true).println();
            return new Trace(
                    process.inputReader()
                            .lines()
                            .map(line -> line.split(" "))
                            .map(fields -> new Trace.Call(
                                    Long.parseLong(fields[0]),
                                    Long.parseLong(fields[1]),
                                    Long.parseLong(fields[2]),
                                    Outcome.valueOf(fields[3]),
                                    Boolean.parseBoolean(fields[4])))
                            .toList(),
                    0);
        };
    }

    @Override
    public CompletableFuture<?> call() {
        try {
            work.first(flow);
            return RpcContext.getContext().getCompletableFuture();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public int timeoutMillis() {
        return 1000;
    }
}

package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Spread;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs scenarios. It keeps warm provider JVMs for each set of jars, and gives every trial fresh ports and pools. */
final class Stage implements AutoCloseable {
    /** Contenders run side by side while together they get no more requests a second than about one core can carry. */
    private static final Map<String, Integer> MOST_SHARED_RATE = Map.of("dubbo", 1300, "tri", 1000);

    /** Takes each contender through its refusals, and the consumer through its errors. */
    private static final Scenario OVERLOAD = Scenario.parse(
            "threads=4 connections=2 seconds=2 from=0; quick sleep=1 rate=50; slow sleep=50 db rate=150 timeout=200 cap=2");

    /** Gives the contenders for a scenario. */
    interface Field {
        List<Contender> contenders(Scenario scenario);
    }

    private record Host(Jars jars, boolean oneCore, int number) {}

    /** A trial that is ready to start. */
    private record Entry(
            Contender contender, Caller.Address address, List<ProviderProcess> providers, List<Caller> callers) {
        String group() {
            return address.group();
        }
    }

    private final Map<Host, ProviderProcess> hosts = new HashMap<>();
    private final Set<List<Object>> warm = new HashSet<>();
    private final ExecutorService senders = Executors.newCachedThreadPool();
    private final Field field;
    private final Plan plan;
    private final Results results;

    Stage(Field field, Plan plan, Results results) {
        this.field = field;
        this.plan = plan;
        this.results = results;
    }

    Map<Contender, Trial> run(Scenario scenario, String protocol) throws IOException, InterruptedException {
        List<Contender> contenders = field.contenders(scenario);
        warmUp(scenario, protocol);
        boolean alone = plan.has("--alone")
                || scenario.flows().stream().anyMatch(flow -> flow.job().cpuMillis() > 0);
        int together = alone ? 1 : Math.max(1, MOST_SHARED_RATE.get(protocol) / Math.max(1, scenario.peakRate()));
        Map<Contender, Trial> trials = new LinkedHashMap<>();
        for (int first = 0; first < contenders.size(); first += together) {
            List<Entry> entries = new ArrayList<>();
            for (Contender contender : contenders.subList(first, Math.min(contenders.size(), first + together))) {
                entries.add(enter(scenario, protocol, contender, providers(contender, scenario)));
            }
            long start = System.nanoTime();
            long cpu = cpuNanos();
            trials.putAll(play(scenario, entries));
            results.progress("  "
                    + entries.stream().map(entry -> entry.contender().name()).toList() + " used "
                    + Spread.format((double) (cpuNanos() - cpu) / (System.nanoTime() - start)) + " cores");
        }
        return trials;
    }

    /** Of the consumer and all providers. */
    private long cpuNanos() throws IOException {
        long sum =
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
        for (ProviderProcess provider : hosts.values()) {
            sum += provider.cpuNanos();
        }
        return sum;
    }

    private List<ProviderProcess> providers(Contender contender, Scenario scenario) throws IOException {
        List<ProviderProcess> providers = new ArrayList<>();
        for (int number = 1; number <= scenario.providers(); number++) {
            Host host = new Host(contender.jars(), scenario.oneCore(), number);
            if (!hosts.containsKey(host)) {
                String name =
                        host.jars().name().toLowerCase(Locale.ROOT) + (host.oneCore() ? "-one-core-" : "-") + number;
                hosts.put(host, new ProviderProcess(host.jars(), host.oneCore(), results.log(name)));
            }
            providers.add(hosts.get(host));
        }
        return providers;
    }

    private void warmUp(Scenario scenario, String protocol) throws IOException, InterruptedException {
        List<Entry> entries = new ArrayList<>();
        for (Contender contender : field.contenders(OVERLOAD)) {
            providers(contender, scenario); // So that the JVMs start together.
        }
        for (Contender contender : field.contenders(OVERLOAD)) {
            for (ProviderProcess provider : providers(contender, scenario)) {
                if (warm.add(List.of(provider, protocol))) {
                    try (Caller caller = provider.export(protocol, 0, 0, contender.settings(), 10_000)) {
                        Load.warmUp(caller, plan.pick(100, 800, 800));
                    }
                }
                if (warm.add(List.of(provider, protocol, contender.name()))) {
                    entries.add(enter(OVERLOAD, protocol, contender, List.of(provider)));
                }
            }
        }
        play(OVERLOAD, entries);
    }

    private static Entry enter(Scenario scenario, String protocol, Contender contender, List<ProviderProcess> providers)
            throws IOException {
        String group = ProviderProcess.newGroup();
        List<Integer> ports = new ArrayList<>();
        for (ProviderProcess provider : providers) {
            int slowness = ports.size() == providers.size() - 1 ? scenario.sick() : 1;
            int port = provider.export(group, protocol, slowness, scenario, contender.settings());
            if (!contender.ours()) {
                provider.ask("prestart", port);
            }
            ports.add(port);
        }
        Caller.Address address = new Caller.Address(protocol, group, ports);
        List<Caller> callers = scenario.flows().stream()
                .map(flow -> new Caller(address, flow, scenario.routing()))
                .toList();
        return new Entry(contender, address, providers, callers);
    }

    private Map<Contender, Trial> play(Scenario scenario, List<Entry> entries) throws IOException {
        int seconds = plan.pick(Math.min(scenario.seconds(), 2), scenario.seconds(), scenario.seconds());
        List<long[]> schedules = scenario.flows().stream()
                .map(flow -> flow.arrivals().schedule(seconds, flow.index()))
                .toList();
        Map<Entry, List<CompletableFuture<Trace>>> traces = new LinkedHashMap<>();
        for (Entry entry : entries) {
            for (ProviderProcess provider : entry.providers()) {
                provider.ask("begin", entry.group());
            }
            long start = System.nanoTime();
            traces.put(
                    entry,
                    scenario.flows().stream()
                            .map(Flow::index)
                            .map(flow -> CompletableFuture.supplyAsync(
                                    () -> Load.openLoop(entry.callers().get(flow), start, schedules.get(flow)),
                                    senders))
                            .toList());
        }
        traces.values().forEach(flows -> flows.forEach(CompletableFuture::join));
        Map<Contender, Trial> trials = new LinkedHashMap<>();
        for (Entry entry : entries) {
            for (ProviderProcess provider : entry.providers()) {
                provider.ask("stop", entry.group());
            }
            List<Trial.Part> parts = new ArrayList<>();
            for (CompletableFuture<Trace> trace : traces.get(entry)) {
                parts.add(part(entry, parts.size(), trace.join(), scenario.seconds()));
            }
            trials.put(entry.contender(), new Trial(scenario, parts));
            entry.callers().forEach(Caller::close);
            for (int index = 0; index < entry.providers().size(); index++) {
                entry.providers()
                        .get(index)
                        .ask("shutdown", entry.address().ports().get(index));
            }
        }
        return trials;
    }

    private static Trial.Part part(Entry entry, int flow, Trace trace, int seconds) throws IOException {
        long[] started = new long[entry.providers().size()];
        double[] running = new double[seconds];
        for (int index = 0; index < started.length; index++) {
            ProviderProcess provider = entry.providers().get(index);
            started[index] = provider.ask("started", entry.group(), flow);
            for (int second = 0; second < seconds; second++) {
                running[second] += provider.ask("busy", entry.group(), flow, second) / 1e9;
            }
        }
        return new Trial.Part(trace, started, running);
    }

    @Override
    public void close() {
        senders.shutdownNow();
        hosts.values().forEach(ProviderProcess::close);
    }
}

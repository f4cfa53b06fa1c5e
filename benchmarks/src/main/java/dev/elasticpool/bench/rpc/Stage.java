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
import java.util.function.LongFunction;
import java.util.function.Supplier;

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
        warmUp(scenario.providers(), scenario.oneCore(), protocol);
        boolean computes = scenario.flows().stream().anyMatch(flow -> flow.job().cpuMillis() > 0);
        int together = together(protocol, computes, scenario.peakRate());
        Map<Contender, Trial> trials = new LinkedHashMap<>();
        for (int first = 0; first < contenders.size(); first += together) {
            List<Entry> entries = new ArrayList<>();
            for (Contender contender : contenders.subList(first, Math.min(contenders.size(), first + together))) {
                entries.add(enter(
                        scenario, protocol, contender, providers(contender, scenario.providers(), scenario.oneCore())));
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

    /** How many contenders may run side by side. */
    int together(String protocol, boolean computes, int peakRate) {
        return computes || plan.has("--alone")
                ? 1
                : Math.max(1, MOST_SHARED_RATE.get(protocol) / Math.max(1, peakRate));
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

    List<ProviderProcess> providers(Contender contender, int count, boolean oneCore) throws IOException {
        List<ProviderProcess> providers = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            Host host = new Host(contender.jars(), oneCore, number);
            if (!hosts.containsKey(host)) {
                String name =
                        host.jars().name().toLowerCase(Locale.ROOT) + (host.oneCore() ? "-one-core-" : "-") + number;
                hosts.put(host, new ProviderProcess(host.jars(), host.oneCore(), results.log(name)));
            }
            providers.add(hosts.get(host));
        }
        return providers;
    }

    void warmUp(int count, boolean oneCore, String protocol) throws IOException, InterruptedException {
        List<Entry> entries = new ArrayList<>();
        for (Contender contender : field.contenders(OVERLOAD)) {
            providers(contender, count, oneCore); // So that the JVMs start together.
        }
        for (Contender contender : field.contenders(OVERLOAD)) {
            for (ProviderProcess provider : providers(contender, count, oneCore)) {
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

    private Entry enter(Scenario scenario, String protocol, Contender contender, List<ProviderProcess> providers)
            throws IOException {
        String group = ProviderProcess.newGroup();
        List<Integer> ports = new ArrayList<>();
        for (ProviderProcess provider : providers) {
            int slowness = ports.size() == providers.size() - 1 ? scenario.sick() : 1;
            int port = provider.export(group, protocol, slowness, scenario, contender.settings());
            if (contender.jars() == Jars.STOCK || contender.jars() == Jars.SENTINEL) {
                provider.ask("prestart", port);
            }
            ports.add(port);
        }
        Caller.Address address = new Caller.Address(protocol, group, ports);
        Caller.Address front = addFronts(scenario, contender, address);
        List<Caller> callers = scenario.flows().stream()
                .map(flow -> new Caller(front.of(flow), flow, scenario.routing()))
                .toList();
        return new Entry(contender, address, providers, callers);
    }

    /** Services in front have Dubbo's 200 threads. */
    private Caller.Address addFronts(Scenario scenario, Contender contender, Caller.Address back) throws IOException {
        Scenario.Chain chain = scenario.chain();
        Contender front = chain.stockFront() ? new Contender("", Jars.STOCK, ScenarioSuite.FIXED) : contender;
        Caller.Address next = back;
        for (int tier = 1; tier < chain.tiers(); tier++) {
            String group = ProviderProcess.newGroup();
            long port = providers(front, 1, false)
                    .get(0)
                    .ask(
                            "front",
                            group,
                            back.protocol(),
                            tier == 1 ? chain.fan() : 1,
                            scenario.text(),
                            front.settings() + " threads=200",
                            next.group(),
                            next.ports().get(0));
            next = new Caller.Address(back.protocol(), group, List.of((int) port));
        }
        return next;
    }

    /** Gets a flow ready, and returns what sends it from a given moment. */
    private static LongFunction<Trace> load(Scenario scenario, Entry entry, Flow flow, int seconds) throws IOException {
        Caller caller = entry.callers().get(flow.index());
        if (flow.old()) {
            Supplier<Trace> consumer = OldConsumer.start(entry.address(), scenario, flow, seconds);
            entry.providers().get(0).ask("forget", entry.group());
            return start -> consumer.get();
        }
        long[] schedule = flow.arrivals().schedule(seconds, flow.index());
        return start -> flow.callers() > 0
                ? Load.closedLoop(caller, flow.callers(), start, seconds)
                : Load.openLoop(caller, start, schedule);
    }

    private Map<Contender, Trial> play(Scenario scenario, List<Entry> entries) throws IOException {
        int seconds = plan.pick(Math.min(scenario.seconds(), 2), scenario.seconds(), scenario.seconds());
        Map<Entry, List<LongFunction<Trace>>> loads = new HashMap<>();
        for (Entry entry : entries) {
            for (Flow flow : scenario.flows()) {
                loads.computeIfAbsent(entry, key -> new ArrayList<>()).add(load(scenario, entry, flow, seconds));
            }
        }
        Map<Entry, List<CompletableFuture<Trace>>> traces = new LinkedHashMap<>();
        for (Entry entry : entries) {
            for (ProviderProcess provider : entry.providers()) {
                provider.ask("begin", entry.group());
            }
            long start = System.nanoTime();
            traces.put(
                    entry,
                    loads.get(entry).stream()
                            .map(load -> CompletableFuture.supplyAsync(() -> load.apply(start), senders))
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

package dev.elasticpool.dubbo.export;

import dev.elasticpool.dubbo.call.Entrance;
import dev.elasticpool.dubbo.call.LateInterrupts;
import dev.elasticpool.dubbo.report.OverloadLog;
import dev.elasticpool.dubbo.report.PoolSnapshot;
import dev.elasticpool.dubbo.report.StackReport;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.settings.Key;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.PortRules;
import dev.elasticpool.settings.Setting;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Internal. A pool in Dubbo's service. Every change to its settings passes through here, one at a time: it is checked as
 * a whole, applied as a whole, and logged. No call ever waits for this object's lock.
 *
 * <p>The layers are the configuration, the rules, and the changes by hand, in rising strength. A rule drops the changes
 * by hand to the keys that it alters, so for each key the latest change wins.
 */
public final class ManagedPool extends KnownPool {
    /** The id of the pool that handles a consumer's replies. */
    public static final String CONSUMER = "consumer";

    public final ElasticExecutor executor;
    public final Pool pool;
    public final OverloadLog log;

    private final Entrance entrance;
    private final SettingsLog settingsLog;
    private final Map<String, ManagedService> services = new ConcurrentHashMap<>();
    private final PortRules rules = new PortRules();
    private Layer configured;
    private Layer ruled = Layer.EMPTY;
    private Layer byHand = Layer.EMPTY;
    private volatile Settings settings;

    /** Set while only Dubbo's own services have been exported, whose settings give way to the user's. */
    private boolean provisional;

    ManagedPool(String id, ElasticExecutor executor, Layer configured, OverloadLog log, boolean provisional) {
        super(id);
        this.executor = executor;
        this.pool = Pool.behind(executor);
        this.configured = configured;
        this.log = log;
        this.provisional = provisional;
        entrance = new Entrance(pool, log);
        settingsLog = new SettingsLog(id);
        settings = Settings.resolve(kind(), configured);
        apply(configured, ruled, byHand);
        LateInterrupts interrupts = new LateInterrupts(pool);
        pool.watch(now -> {
            interrupts.check(now);
            return log.watch(now);
        });
    }

    // Reading

    public PoolKind kind() {
        return pool.spec().kind;
    }

    @Override
    public String kindLabel() {
        return kind().label();
    }

    @Override
    public StackReport stacks() {
        return new StackReport(pool);
    }

    @Override
    public void onEnd(Runnable action) {
        pool.onTermination(action);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public PoolSnapshot snapshot() {
        return new PoolSnapshot(pool, services.values().stream().flatMap(service -> service.methods.called()));
    }

    @Override
    public SettingsView view() {
        Map<String, Settings> ofServices = new TreeMap<>();
        services.values().forEach(service -> ofServices.put(service.name(), service.settings()));
        return new SettingsView(settings, ofServices);
    }

    void logStart(Layer firstService) {
        settingsLog.started(settings, Settings.resolve(kind(), firstService), pool.name());
    }

    // Services and their rules

    /** Makes this a provider's pool, on which calls and tasks need a slot. */
    synchronized void openGate() {
        pool.openGate(entrance);
        apply(configured, ruled, byHand);
    }

    synchronized void exported(ManagedService service, ServiceExport export) {
        if (services.put(service.key, service) != service) {
            service.refresh(byHand);
            openGate();
            entrance.add(service.key, service.methods);
            service.pool = this;
            if (export.ownExecutor() == null) {
                compareWithPort(service, export);
            }
        }
        try {
            applyRule(service, export);
            settingsLog.acceptedRule();
        } catch (IllegalArgumentException bad) {
            settingsLog.ignoredRule(bad);
        }
    }

    /** Forgets a service, whose last rule would otherwise stay in force for good. */
    synchronized void unexported(ManagedService service) {
        services.remove(service.key, service);
        entrance.remove(service.key, service.methods);
        rules.forget(service.key);
    }

    private void compareWithPort(ManagedService service, ServiceExport export) {
        boolean sameKind =
                ServiceExport.kind(export.merged) == kind() || ServiceExport.kind(export.configured) == kind();
        Layer wanted = service.configured.forPort();
        if (sameKind && provisional) {
            settingsLog.changed("service " + service.name(), apply(wanted, ruled, byHand));
        } else if (!sameKind
                || !Settings.resolve(kind(), configured)
                        .changesTo(Settings.resolve(kind(), wanted))
                        .isEmpty()) {
            settingsLog.notInForce(service, export.poolName(), sameKind ? wanted : Layer.EMPTY, settings);
        }
        provisional = false;
    }

    private void applyRule(ManagedService service, ServiceExport export) {
        Layer rule = export.rule();
        Layer nextRuled = rules.with(service.key, service.configured.forPort(), rule.forPort());
        Layer serviceRule = rule.forService();
        if (export.ruleNamesPool() && export.ownExecutor() == null && ServiceExport.kind(export.merged) != kind()) {
            throw PoolSpec.invalid(Keys.POOL_NAME, export.poolName(), kind().label() + " until the provider restarts");
        }
        Settings.resolve(kind(), configured, nextRuled);
        rules.accept(service.key, service.configured.forPort(), rule.forPort());
        if (nextRuled.equals(ruled) && serviceRule.equals(service.rule)) {
            return;
        }
        Layer nextByHand = byHand.withoutKeysAltered(ruled, nextRuled).withoutKeysAltered(service.rule, serviceRule);
        if (!fits(nextRuled, nextByHand)) {
            nextByHand = nextByHand.forService(); // The rule is sound, and newer than what it clashes with.
        }
        Settings before = settings;
        Settings serviceBefore = service.settings();
        service.byHand = service.byHand.withoutKeysAltered(service.rule, serviceRule);
        service.rule = serviceRule;
        service.refresh(byHand);
        List<String> changes = apply(configured, nextRuled, nextByHand);
        serviceBefore.changesTo(service.settings()).forEach(change -> changes.add(change + " for " + service.name()));
        settingsLog.changed(Source.RULE.words(), changes);
        settingsLog.warnOfReach(export, services.values(), before, settings);
        settingsLog.warnOfIdleKeys(ruled, before, settings);
    }

    private boolean fits(Layer nextRuled, Layer nextByHand) {
        try {
            Settings.resolve(kind(), configured, nextRuled, nextByHand);
            return true;
        } catch (IllegalArgumentException clash) {
            return false;
        }
    }

    // Changes by hand

    @Override
    public List<String> command(Map<String, String> typed) {
        return changeByHand(Source.COMMAND, methods -> {
            Layer values = Layer.EMPTY;
            for (Map.Entry<String, String> entry : typed.entrySet()) {
                if (MethodChanges.covers(entry.getKey())) {
                    methods.add(entry.getKey(), entry.getValue());
                } else {
                    values = values.with(entry.getKey(), entry.getValue(), Source.COMMAND);
                }
            }
            values.settings().forEach(this::checkLive);
            Settings next = resolve(configured, ruled, byHand.plus(values));
            Stream.concat(values.settings(), methods.typed()).forEach(setting -> checkEffect(setting, next));
            return byHand.plus(values);
        });
    }

    /** The steps of {@code backlog} may be set ahead of it. */
    private static void checkEffect(Setting<?> setting, Settings port) {
        if (!port.hasEffect(setting.key) && !setting.key.is(Key.Trait.BACKLOG)) {
            throw PoolSpec.invalid(setting.name(), setting.text(), "set along with " + port.needs(setting.key));
        }
    }

    private void checkLive(Setting<?> setting) {
        if (setting.key.is(Key.Trait.ADAPTIVE) && kind() != PoolKind.ADAPTIVE_CORE) {
            throw PoolSpec.invalid(setting.name(), setting.text(), "left out, since this pool is " + kind().label());
        }
        if (setting.key.is(Key.Trait.READ_AT_START) || !setting.method.isEmpty()) {
            throw PoolSpec.invalid(setting.name(), setting.text(), "set in the configuration");
        }
    }

    @Override
    public List<String> reset() {
        return changeByHand(Source.COMMAND, methods -> {
            methods.reset();
            return Layer.EMPTY;
        });
    }

    void changeBySetter(Consumer<PoolSpec> edit) {
        changeByHand(Source.SETTER, methods -> {
            Layer now = Layer.of(pool.spec(), Source.SETTER);
            return byHand.plus(Layer.of(pool.spec().with(edit), Source.SETTER).filter(setting -> !now.has(setting)));
        });
    }

    /** A bad change is logged, and also thrown to whoever asked for it. */
    private synchronized List<String> changeByHand(Source source, Function<MethodChanges, Layer> nextByHand) {
        try {
            Settings settingsBefore = settings;
            Map<String, String> before = view().values;
            MethodChanges methods = new MethodChanges(services.values());
            List<String> changes = apply(configured, ruled, nextByHand.apply(methods));
            changes.addAll(methods.apply(service -> service.refresh(byHand)));
            Map<String, String> after = view().values;
            for (Key<?> key : Keys.all()) {
                String byDefault = settings.setting(key, "").text();
                if (key.scope != Key.Scope.PORT
                        && settings.hasEffect(key)
                        && settingsBefore.hasEffect(key)
                        && !Objects.equals(before.get(key.name), after.get(key.name))) {
                    changes.add(key.name + " " + before.getOrDefault(key.name, byDefault) + " -> "
                            + after.getOrDefault(key.name, byDefault));
                }
            }
            settingsLog.changed(source.words(), changes);
            return changes;
        } catch (IllegalArgumentException bad) {
            settingsLog.ignored(source, bad);
            throw bad;
        }
    }

    // Applying

    /** Puts layers in force, or throws and changes nothing. Returns the changes to the port's keys. */
    private List<String> apply(Layer nextConfigured, Layer nextRuled, Layer nextByHand) {
        Settings next = resolve(nextConfigured, nextRuled, nextByHand);
        boolean reachesServices = !nextByHand.forService().equals(byHand.forService());
        configured = nextConfigured;
        ruled = nextRuled;
        byHand = nextByHand;
        if (reachesServices) {
            services.values().forEach(service -> service.refresh(byHand));
        }

        List<String> changes = settings.changesTo(next);
        settingsLog.warnOfPinning(next.spec());
        settings = next;
        pool.change(next::writeTo);
        Gate gate = pool.gate();
        if (gate != null) {
            gate.setFair(next.isFair());
        }
        log.records.configure(next);
        return changes;
    }

    /** A consumer's pool runs no calls, and so has no gate. */
    private Settings resolve(Layer nextConfigured, Layer nextRuled, Layer nextByHand) {
        Settings next = Settings.resolve(kind(), nextConfigured, nextRuled, nextByHand.forPort());
        return pool.gate() == null ? next : next.forProvider();
    }
}

package dev.elasticpool.admin;

import dev.elasticpool.config.Settings;
import dev.elasticpool.config.ShedSettings;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.PoolKind;
import dev.elasticpool.internal.pool.PoolSpec;
import dev.elasticpool.overload.Shedder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.apache.dubbo.rpc.Exporter;
import org.jspecify.annotations.Nullable;

/**
 * A pool in Dubbo's service. Every change to its settings passes through here, one at a time: it is checked as a whole,
 * applied as a whole, and logged. For each key the latest change wins. No task ever waits for this object's lock.
 */
final class ManagedPool {
    private static final Logger LOG = LoggerFactory.getLogger(ManagedPool.class);
    private static final String RULE = "a rule";
    private static final String COMMAND = "the threadpool command";
    private static final String SETTER = "a setter";

    final String id;
    final ElasticExecutor executor;

    /** Each service's first export, by service key. See {@link KeptExporter}. */
    final Map<String, Exporter<?>> exporters = new ConcurrentHashMap<>();

    private final Shedder shedder;
    private final RuleLayer rules = new RuleLayer();
    private PoolSpec startUp;

    /** The start-up values with the rules on top: what a reset returns to. */
    private PoolSpec ruled;

    /** Set while only Dubbo's own services have been exported, whose settings give way to the user's. */
    private boolean provisional;

    /** A bad rule comes once for each service and registry. */
    private String lastBadRule = "";

    ManagedPool(String id, ElasticExecutor executor, boolean provisional) {
        this.id = id;
        this.executor = executor;
        this.provisional = provisional;
        shedder = Shedder.attachTo(executor);
        startUp = Pool.behind(executor).spec();
        ruled = startUp;
    }

    PoolKind kind() {
        return Pool.behind(executor).spec().kind;
    }

    Map<String, String> settings() {
        Map<String, String> settings = Settings.inForce(Pool.behind(executor).spec());
        settings.put(ShedSettings.KEY, shedder.describe());
        return settings;
    }

    void logStart(boolean shedLate) {
        PoolSpec spec = Pool.behind(executor).spec();
        LOG.info("Elastic pool " + id + " started: kind=" + kind().label() + ", " + list(Settings.inForce(spec))
                + ", shed-late=" + shedLate + ", threadname=" + executor.getName()
                + (spec.threads == PoolSpec.UNLIMITED
                        ? ". threads is unlimited: nothing queues, and a stuck handler can use up the system's threads"
                        : ""));
    }

    synchronized @Nullable URL configuredUrl(URL service) {
        Export last = rules.last(service);
        return last == null ? null : last.configured;
    }

    synchronized void exported(Export export) {
        Export last = rules.last(export.merged);
        if (last == null) {
            last = export.unruled();
            addService(export);
        }
        try {
            applyRules(last, export);
            lastBadRule = "";
        } catch (IllegalArgumentException bad) {
            if (!lastBadRule.equals(bad.getMessage())) {
                lastBadRule = String.valueOf(bad.getMessage());
                logIgnored(RULE, bad);
            }
        }
    }

    synchronized void unexported(String serviceKey) {
        exporters.remove(serviceKey);
        rules.forget(serviceKey);
        shedder.removeService(serviceKey);
    }

    private void addService(Export export) {
        rules.accept(export.unruled());
        shedder.putService(export.serviceKey(), export.type, ShedSettings.read(export.configured));
        if (Export.ownExecutor(export.configured) != null) {
            return; // Its sizes came from its builder, and those in the URL are the port's.
        }
        boolean sameKind = export.kind() == kind() || export.unruled().kind() == kind();
        PoolSpec wanted = sameKind ? Settings.of(kind(), export.configured) : null;
        if (wanted != null && provisional) {
            startUp = wanted;
            ruled = wanted;
            change("service " + export.serviceName(), () -> restore(wanted), Collections::emptyList);
        } else if (wanted == null || !Settings.inForce(wanted).equals(Settings.inForce(startUp))) {
            LOG.warn("The pool settings of service " + export.serviceName() + " (threadpool="
                    + UserText.printable(export.poolName())
                    + (wanted == null ? "" : ", " + list(Settings.inForce(wanted)))
                    + ") are not in force. A port has one pool, set up by its first service. Elastic pool " + id
                    + " has kind=" + kind().label() + ", " + list(settings()));
        }
        provisional = false;
    }

    private void applyRules(Export last, Export export) {
        PoolSpec next = Settings.apply(startUp, rules.valuesWith(export));
        ShedSettings shedding = ShedSettings.read(export.merged);
        if (export.ruleNamesPool() && export.kind() != kind()) {
            throw PoolSpec.invalid(
                    Export.POOL_NAME, export.poolName(), kind().label() + " until the provider restarts");
        }
        change(RULE, () -> follow(next), () -> switchService(last, export, shedding));
        rules.accept(export);
    }

    /** Applies only what the rules have altered, so that other keys keep the values set by hand. */
    private void follow(PoolSpec next) {
        Map<String, String> altered = Settings.all(next);
        altered.entrySet().removeAll(Settings.all(ruled).entrySet());
        try {
            set(altered);
        } catch (IllegalArgumentException clash) {
            restore(next); // The rule is sound, and newer than the change by hand that it clashes with.
        }
        ruled = next;
    }

    private List<String> switchService(Export last, Export export, ShedSettings shedding) {
        String before = ShedSettings.read(last.merged).describe();
        if (before.equals(shedding.describe())) {
            return Collections.emptyList();
        }
        shedder.setPoolWide(null);
        shedder.putService(export.serviceKey(), export.type, shedding);
        return difference(ShedSettings.KEY, before, shedding.describe() + " for " + export.serviceName());
    }

    private List<String> switchPool(@Nullable Boolean on) {
        String before = shedder.describe();
        shedder.setPoolWide(on);
        return difference(ShedSettings.KEY, before, shedder.describe());
    }

    /** Applies the command's values, or throws {@link IllegalArgumentException} and changes nothing. */
    synchronized List<String> command(Map<String, String> values) {
        return byHand(COMMAND, () -> {
            Map<String, String> sizes = new LinkedHashMap<>(values);
            String shedLate = sizes.remove(ShedSettings.KEY);
            Boolean shed = shedLate == null ? null : Settings.flag(ShedSettings.KEY, shedLate);
            sizes.forEach((key, value) -> {
                if (key.startsWith("adaptive-") && kind() != PoolKind.ADAPTIVE_CORE) {
                    throw PoolSpec.invalid(
                            UserText.printable(key), value, "left out, since this pool is " + kind().label());
                }
            });
            return change(COMMAND, () -> set(sizes), () -> shed == null ? Collections.emptyList() : switchPool(shed));
        });
    }

    /** Undoes what the command and the setters changed. */
    synchronized List<String> reset() {
        return change(COMMAND, () -> restore(ruled), () -> switchPool(null));
    }

    synchronized void setter(Consumer<PoolSpec.Draft> edit) {
        byHand(SETTER, () -> change(SETTER, () -> Pool.behind(executor).change(edit), Collections::emptyList));
    }

    /** Logs a bad change, which is also thrown to whoever asked for it. */
    private List<String> byHand(String source, Supplier<List<String>> change) {
        try {
            return change.get();
        } catch (IllegalArgumentException bad) {
            logIgnored(source, bad);
            throw bad;
        }
    }

    /** Resizes, which may throw, then switches shedding, which cannot. Logs and returns what the two changed. */
    private List<String> change(String source, Runnable resize, Supplier<List<String>> switchShedding) {
        PoolSpec before = Pool.behind(executor).spec();
        resize.run();
        List<String> changes = differences(before, Pool.behind(executor).spec());
        changes.addAll(switchShedding.get());
        if (!changes.isEmpty()) {
            LOG.info("Elastic pool " + id + " changed by " + source + ": " + String.join(", ", changes));
        }
        return changes;
    }

    private void set(Map<String, String> values) {
        if (!values.isEmpty()) {
            Pool.behind(executor).change(draft -> Settings.write(values, draft));
        }
    }

    /** Drops every change by hand, the one that has no key included. */
    private void restore(PoolSpec spec) {
        Pool.behind(executor).change(draft -> {
            Settings.write(Settings.all(spec), draft);
            draft.coreTimesOut = spec.coreTimesOut;
        });
    }

    private static List<String> differences(PoolSpec before, PoolSpec after) {
        List<String> changes = new ArrayList<>();
        Map<String, String> old = Settings.all(before);
        Settings.all(after).forEach((key, value) -> changes.addAll(difference(key, old.get(key), value)));
        changes.addAll(difference("allowCoreThreadTimeOut", before.coreTimesOut, after.coreTimesOut));
        return changes;
    }

    private static List<String> difference(String key, @Nullable Object before, Object after) {
        return after.equals(before)
                ? Collections.emptyList()
                : Collections.singletonList(key + " " + before + " -> " + after);
    }

    private void logIgnored(String source, IllegalArgumentException bad) {
        LOG.error("Elastic pool " + id + " ignored a change by " + source + ": " + bad.getMessage());
    }

    static String list(Map<?, ?> settings) {
        List<String> pairs = new ArrayList<>();
        settings.forEach((key, value) -> pairs.add(key + "=" + value));
        return String.join(", ", pairs);
    }
}

package dev.elasticpool.dubbo.export;

import dev.elasticpool.internal.Release;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.VirtualThreads;
import dev.elasticpool.settings.Key;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Layer;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;

/** The log lines about one pool's settings: at its start, for each change, and where one will surprise its author. */
final class SettingsLog {
    /** The category that people have set a level for. */
    private static final Logger LOG = LoggerFactory.getLogger(ManagedPool.class);

    /** How many other services a warning names. */
    private static final int MOST_NAMED = 10;

    private final String id;

    // Guarded by the pool's lock.
    private boolean warnedOfPinning;
    private String lastBadRule = "";

    SettingsLog(String id) {
        this.id = id;
    }

    void started(Settings port, Settings firstService, String threadName) {
        LOG.info("Elastic pool " + id + " started: " + describe(port, firstService) + ", threadname=" + threadName
                + ", version=" + Release.VERSION + growth(port.spec()));
    }

    private static String describe(Settings port, Settings service) {
        return "kind=" + port.spec().kind.label() + ", "
                + UserText.pairs(new SettingsView(port, Collections.singletonMap("", service)).values);
    }

    private static String growth(PoolSpec spec) {
        if (spec.threadsIsCeiling) {
            return ". threads is not set, so a method that queues or hangs is held back";
        }
        return spec.threads == PoolSpec.UNLIMITED
                ? ". threads is unlimited: nothing queues, and a stuck handler can use up the system's threads"
                : "";
    }

    void changed(String by, List<String> changes) {
        // What follows from a change comes after it.
        changes.sort(Comparator.comparing(change -> !change.startsWith(Keys.PROTECTION.name)));
        if (!changes.isEmpty()) {
            LOG.info("Elastic pool " + id + " changed by " + by + ": " + String.join(", ", changes));
        }
    }

    void ignored(Source source, IllegalArgumentException bad) {
        LOG.error("Elastic pool " + id + " ignored a change by " + source.words() + ": " + bad.getMessage());
    }

    /** A bad rule comes once for each service and registry, and is logged once. */
    void ignoredRule(IllegalArgumentException bad) {
        if (!lastBadRule.equals(bad.getMessage())) {
            lastBadRule = String.valueOf(bad.getMessage());
            ignored(Source.RULE, bad);
        }
    }

    void acceptedRule() {
        lastBadRule = "";
    }

    /** For a later service on the port, which asks for another pool or for the values in {@code wanted}. */
    void notInForce(ManagedService service, String poolName, Layer wanted, Settings port) {
        LOG.warn("The pool settings of service " + service.name() + " (threadpool=" + UserText.printable(poolName)
                + (wanted.isEmpty() ? "" : ", " + wanted)
                + ") are not in force. A port has one pool, set up by its first service. Elastic pool " + id
                + " has " + describe(port, service.settings()));
    }

    /** A rule does not say whether it was written for one service or for all, so it may reach further than was meant. */
    void warnOfReach(ServiceExport export, Collection<ManagedService> all, Settings before, Settings after) {
        int growth = Integer.compare(after.get(Keys.THREADS), before.get(Keys.THREADS));
        if (growth == 0 || after.setting(Keys.THREADS, "").source != Source.RULE) {
            return;
        }
        String change = "threads " + before.setting(Keys.THREADS, "").text() + " -> "
                + after.setting(Keys.THREADS, "").text();
        if (export.ownExecutor() != null) {
            LOG.warn("A rule resized the pool that service " + export.serviceName() + " built for itself: " + change
                    + ". If it was meant for the port, write it for one of the port's other services.");
        } else if (growth < 0 && all.size() > 1) {
            LOG.warn("A rule that came for service " + export.serviceName() + " shrank elastic pool " + id + ": "
                    + change
                    + ". That also hits the " + (all.size() - 1) + " other services on it, such as "
                    + all.stream()
                            .filter(other -> !other.key.equals(export.serviceKey()))
                            .limit(MOST_NAMED)
                            .map(ManagedService::name)
                            .collect(Collectors.joining(", "))
                    + ".");
        }
    }

    void warnOfIdleKeys(Layer rule, Settings before, Settings after) {
        rule.settings()
                .filter(setting -> setting.key.is(Key.Trait.READ_AT_START) || !after.hasEffect(setting.key))
                .filter(setting -> !setting.equals(before.setting(setting.key, "")))
                .forEach(setting -> LOG.warn("The pool setting " + setting + " of a rule has no effect on elastic pool "
                        + id + " as it runs now."));
    }

    void warnOfPinning(PoolSpec spec) {
        if (VirtualThreads.MONITORS_PIN && spec.virtualThreads && !warnedOfPinning) {
            warnedOfPinning = true;
            LOG.warn("Elastic pool " + id + " has virtual-threads=true on JDK " + VirtualThreads.JDK
                    + ", where a handler that blocks inside synchronized holds up a whole core's share of all calls."
                    + " Use JDK 24 or later.");
        }
    }
}

package dev.elasticpool.admin;

import dev.elasticpool.dubbo.export.KnownPool;
import dev.elasticpool.dubbo.export.ManagedPool;
import dev.elasticpool.dubbo.report.CallsSnapshot;
import dev.elasticpool.dubbo.report.MethodFigures;
import dev.elasticpool.dubbo.report.Words;
import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Protection;
import dev.elasticpool.internal.limit.Queueing;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Settings;
import dev.elasticpool.settings.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code threadpool advise}: what a pool has seen since start-up, and what to set. It never guesses what would have been. */
final class Advice {
    private static final int FEWEST_CALLS = 100;

    /** Of each kind of finding. */
    private static final int MOST_METHODS = 3;

    /** A method is close to its timeout if this share of its calls were. */
    private static final double CLOSE_SHARE = 0.01;

    /** More threads are advised once healthy load has used this share of them: enough for it to be half. */
    private static final double TIGHT = 0.75;

    private final KnownPool pool;
    private final CallsSnapshot seen;
    private final List<String> sentences = new ArrayList<>();

    /** By the name of a property under the protocol's prefix. */
    private final Map<String, Object> wanted = new LinkedHashMap<>();

    Advice(KnownPool pool) {
        this.pool = pool;
        seen = pool.snapshot();
        long served = seen.methods.stream().mapToLong(Advice::served).sum();
        if (pool.settings().get(Keys.PROTECTION) == Protection.OFF) {
            sentences.add("Its protection is off, so its handlers are not watched. To watch them: threadpool set "
                    + pool.id + " protection=observe");
        } else if (served < FEWEST_CALLS) {
            sentences.add("It has seen " + served
                    + " calls, which is too little traffic to advise on. Ask again after a busy time.");
        } else {
            sentences.add("It has seen " + served + " calls. Healthy load needed at most " + seen.healthyPeak
                    + (seen.healthyPeak == 1 ? " thread." : " threads at once."));
            describeLateCalls();
            describeQueues();
            describeTimeouts();
            chooseSettings();
        }
    }

    private static long served(MethodFigures method) {
        return (long) method.sinceStart.of(Outcome.SERVED);
    }

    private void describeLateCalls() {
        long late = seen.methods.stream()
                .mapToLong(method -> (long) method.sinceStart.late())
                .sum();
        double seconds = seen.methods.stream()
                .mapToDouble(method -> method.sinceStart.lateSeconds())
                .sum();
        if (late > 0) {
            sentences.add(late + " calls ended after their timeout, and took " + Words.duration((long) (seconds * 1e9))
                    + " of thread time.");
        }
    }

    private List<MethodFigures> queueing() {
        return seen.methods.stream()
                .filter(method -> method.queueing != null)
                .sorted(Comparator.comparingInt(method -> -Objects.requireNonNull(method.queueing).mostWaiting))
                .limit(MOST_METHODS)
                .collect(Collectors.toList());
    }

    private void describeQueues() {
        for (MethodFigures method : queueing()) {
            Queueing line = Objects.requireNonNull(method.queueing);
            sentences.add(method.name + " queues at " + line.proceeding + " calls: up to " + line.mostWaiting
                    + " more waited " + method.queueingPlace() + ".");
        }
    }

    private void describeTimeouts() {
        seen.methods.stream()
                .filter(method -> (double) method.closeToTimeout > CLOSE_SHARE * (double) served(method))
                .sorted(Comparator.comparingLong(method -> -method.closeToTimeout))
                .limit(MOST_METHODS)
                .forEachOrdered(method -> sentences.add(
                        method.name + " is close to its timeout: " + method.closeToTimeout + " of its " + served(method)
                                + " calls took over " + Math.round(100 * MethodShare.CLOSE) + "% of it."));
    }

    private void chooseSettings() {
        Settings settings = pool.settings();
        PoolSpec spec = settings.spec();
        boolean ours = pool instanceof ManagedPool;
        boolean limitsMethods = ours
                && (spec.limitsMethods()
                        || (spec.kind == PoolKind.EAGER
                                && settings.setting(Keys.THREADS, "").source == Source.DEFAULT));
        int threads = ours ? spec.threads : seen.limit;
        if (!ours || (!limitsMethods && !queueing().isEmpty() && spec.kind != PoolKind.ADAPTIVE_CORE)) {
            wanted.put(Keys.POOL_NAME, PoolKind.ADAPTIVE_CORE.label());
            threads = threads == PoolSpec.UNLIMITED ? PoolSpec.defaults(PoolKind.ADAPTIVE_CORE).threads : threads;
        }
        // Calls that only stood in a line needed no threads.
        int inLine = queueing().stream()
                .mapToInt(method -> Objects.requireNonNull(method.queueing).mostWaiting)
                .sum();
        int needed = seen.healthyPeak - inLine;
        if (needed > TIGHT * threads) {
            wanted.put(Keys.THREADS.name, 2 * needed);
        }
        if (settings.get(Keys.PROTECTION) != Protection.ON) {
            wanted.put("parameters." + Keys.PROTECTION.name, "on");
        }
        sentences.add(
                wanted.isEmpty()
                        ? "Nothing needs to be set."
                        : pool.propertyPrefix() == null ? "Set these for it:" : "Set these properties:");
    }

    private List<String> lines() {
        String prefix = Objects.toString(pool.propertyPrefix(), "");
        return wanted.entrySet().stream()
                .map(line -> UserText.printable(prefix + line.getKey()) + "=" + line.getValue())
                .collect(Collectors.toList());
    }

    String text() {
        return "Pool " + pool.id + ": " + String.join("\n", sentences) + "\n"
                + lines().stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("pool", pool.id);
        figures.put("advice", sentences);
        figures.put("lines", lines());
        return figures;
    }
}

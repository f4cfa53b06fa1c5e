package dev.elasticpool.internal.pool;

import dev.elasticpool.internal.engine.Engine;
import dev.elasticpool.internal.engine.Platform;
import dev.elasticpool.internal.engine.PoolLoad;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Protection;
import dev.elasticpool.internal.gate.Gate;
import dev.elasticpool.internal.limit.AutoRule;
import dev.elasticpool.internal.limit.BacklogRule;
import dev.elasticpool.internal.limit.OpenRule;
import dev.elasticpool.internal.limit.Sample;
import dev.elasticpool.internal.limit.SizingRule;
import dev.elasticpool.internal.stats.Outcome;
import dev.elasticpool.internal.stats.Tally;
import org.jspecify.annotations.Nullable;

/** Feeds an adaptive pool's samples to its sizing rule, and applies the answer. Driven by the keeper thread alone. */
final class Sizer {
    private final Tally totals;
    private PoolSpec spec;
    private SizingRule rule;
    private volatile String reason;

    private long sampledAt;
    private long served;
    private long runNanos;
    private long shed;
    private long refused;

    Sizer(PoolSpec spec, Tally totals, long now) {
        this.totals = totals;
        this.spec = spec;
        this.rule = ruleFor(spec, spec.lowestLimit());
        this.reason = rule.reason();
        this.sampledAt = now;
    }

    private static SizingRule ruleFor(PoolSpec spec, int limit) {
        return spec.backlogPolicy
                ? new BacklogRule(limit, spec.intervalNanos, spec.step, spec.backlog)
                : new AutoRule();
    }

    int wantedLimit() {
        return rule.limit();
    }

    String reason() {
        return reason;
    }

    /** Starts a fresh interval, after the keeper slept through an idle time. */
    void resume(long now) {
        sampledAt = now;
    }

    /** Takes a sample if one is due. Returns the time until the next, or {@code FOREVER} if the pool needs none. */
    long advance(Engine engine, @Nullable Gate gate, long now) {
        PoolSpec current = engine.spec();
        boolean byMethod = gate != null && gate.isFair() && current.limitsMethods();
        SizingRule open =
                current.protection != Protection.ON ? OpenRule.UNPROTECTED : byMethod ? OpenRule.BY_METHOD : null;
        if (open == null ? changesRule(current) || rule instanceof OpenRule : rule != open) {
            rule = open == null ? ruleFor(current, engine.limit()) : open;
            sampledAt = now;
            apply(engine);
        }
        spec = current;
        long elapsed = now - sampledAt;
        if (elapsed < rule.intervalNanos) {
            return Math.min(Platform.FOREVER - 1, rule.intervalNanos - elapsed);
        }
        Sample sample = sample(Pool.load(engine.counts(), gate), elapsed);
        sampledAt = now;
        rule.accept(sample);
        apply(engine);
        return sample.isIdle() && rule.isAtRest(sample) ? Platform.FOREVER : rule.intervalNanos;
    }

    private boolean changesRule(PoolSpec next) {
        return next.backlogPolicy != spec.backlogPolicy
                || (next.backlogPolicy
                        && (next.intervalNanos != spec.intervalNanos
                                || next.step != spec.step
                                || next.backlog != spec.backlog));
    }

    private Sample sample(PoolLoad load, long elapsed) {
        Sample sample = new Sample();
        sample.nanos = elapsed;
        sample.floor = spec.lowestLimit();
        sample.ceiling = spec.threads;
        sample.running = load.running;
        sample.waiting = load.waiting;
        sample.served = totals.total(Outcome.SERVED) - served;
        sample.runNanos = totals.runNanos() - runNanos;
        sample.shed = totals.total(Outcome.SHED) - shed;
        sample.refused = totals.total(Outcome.REFUSED) - refused;
        served += sample.served;
        runNanos += sample.runNanos;
        shed += sample.shed;
        refused += sample.refused;
        return sample;
    }

    private void apply(Engine engine) {
        reason = rule.reason();
        engine.setWantedLimit(rule.limit());
    }
}

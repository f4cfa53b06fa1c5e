package dev.elasticpool.settings;

import dev.elasticpool.internal.engine.PoolKind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Internal. Reads a service's configured parameters. Start-up stops only where it would on Dubbo's own pool, or for a
 * bad value of a key of ours that is spelt as in the manual. Any other bad value is a warning, and is left out.
 */
public final class StartUpValues {
    private StartUpValues() {}

    /** For the service that builds a pool. Throws {@link IllegalArgumentException} for a value that stops start-up. */
    public static Layer forNewPool(PoolKind kind, Map<String, String> parameters, Consumer<String> warn) {
        return read(kind, parameters, warn, key -> key.isOurs() || key.is(Key.Trait.DUBBO_PROPERTY));
    }

    /** For a service whose pool exists already, so that its sizes have no say. */
    public static Layer forLaterService(PoolKind kind, Map<String, String> parameters, Consumer<String> warn) {
        return read(kind, parameters, warn, key -> key.scope != Key.Scope.PORT);
    }

    private static Layer read(
            PoolKind kind, Map<String, String> parameters, Consumer<String> warn, Predicate<Key<?>> isVital) {
        Map<String, String> vital = new HashMap<>();
        Map<String, String> others = new LinkedHashMap<>();
        Layer.ours(parameters).forEach((name, text) -> {
            // Dubbo's eager pool ignores cores, so a service can have carried any value for years.
            boolean asInManual = Layer.isSpeltAsInManual(name) || (name.equals(Keys.CORES) && kind != PoolKind.EAGER);
            (asInManual && isVital.test(Objects.requireNonNull(Keys.in(name))) ? vital : others).put(name, text);
        });
        Layer layer = checked(kind, Layer.parse(vital, Source.CONFIGURATION));
        try {
            return checked(kind, Layer.parse(parameters, Source.CONFIGURATION));
        } catch (IllegalArgumentException someAreBad) {
            for (Map.Entry<String, String> other : others.entrySet()) {
                layer = withIfSound(kind, layer, other.getKey(), other.getValue(), warn);
            }
            return layer;
        }
    }

    private static Layer withIfSound(PoolKind kind, Layer layer, String name, String text, Consumer<String> warn) {
        try {
            return checked(kind, layer.with(name, text, Source.CONFIGURATION));
        } catch (IllegalArgumentException bad) {
            boolean dump = name.equals(Keys.DUMP.name);
            warn.accept(bad.getMessage() + (dump ? ". It counts as false, as in Dubbo." : ". It is ignored."));
            return dump ? layer.with(name, "false", Source.CONFIGURATION) : layer;
        }
    }

    private static Layer checked(PoolKind kind, Layer layer) {
        Settings.resolve(kind, layer);
        return layer;
    }
}

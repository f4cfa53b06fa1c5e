package dev.elasticpool.settings;

import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Internal. The values in force, each with its source: the defaults, with layers on top. Immutable, and consistent. */
public final class Settings {
    private final PoolSpec defaults;
    private final Layer values;
    private final PoolSpec spec;

    private Settings(PoolKind kind, Layer values) {
        this.defaults = PoolSpec.defaults(kind);
        this.values = values;
        try {
            spec = defaults.with(this::writeTo);
        } catch (IllegalArgumentException bad) {
            // Name the key as it was written.
            throw values.settings()
                    .filter(setting -> String.valueOf(bad.getMessage()).contains(" " + setting.key.name + "="))
                    .map(setting -> new IllegalArgumentException(
                            String.valueOf(bad.getMessage()).replace(setting.key.name + "=", setting.typedName + "=")))
                    .findFirst()
                    .orElse(bad);
        }
    }

    /**
     * Resolves layers, given from the weakest to the strongest.
     *
     * @throws IllegalArgumentException if the values do not fit together
     */
    public static Settings resolve(PoolKind kind, Layer... layers) {
        return new Settings(kind, Arrays.stream(layers).reduce(Layer.EMPTY, Layer::plus));
    }

    /** The same values, with the default of {@code fair-share} that goes with them on a pool that sheds, or does not. */
    public Settings withFairShareDefault(boolean sheds) {
        Setting<Boolean> byDefault = Setting.of(Keys.FAIR_SHARE, sheds && spec.queues != 0, Source.DEFAULT);
        return new Settings(spec.kind, Layer.of(Stream.of(byDefault)).plus(values));
    }

    public <T> T get(Key<T> key) {
        return setting(key, "").value;
    }

    /** A method's own value beats its service's, whichever layers they come from. */
    public <T> Setting<T> setting(Key<T> key, String method) {
        Setting<T> setting = values.find(key, method);
        if (setting == null) {
            setting = values.find(key, "");
        }
        return setting == null ? Setting.of(key, key.valueIn(defaults), Source.DEFAULT) : setting;
    }

    /** What was set for single methods. */
    public Stream<Setting<?>> ofMethods() {
        return values.settings().filter(setting -> !setting.method.isEmpty());
    }

    public PoolSpec spec() {
        return spec;
    }

    public void writeTo(PoolSpec spec) {
        Keys.all().forEach(key -> writeTo(spec, key));
    }

    private <T> void writeTo(PoolSpec spec, Key<T> key) {
        key.writeTo(spec, get(key));
    }

    public boolean hasEffect(Key<?> key) {
        return (!key.is(Key.Trait.ADAPTIVE) || spec.kind == PoolKind.ADAPTIVE_CORE)
                && (!key.is(Key.Trait.BACKLOG) || spec.backlogPolicy)
                && (!key.is(Key.Trait.NEEDS_FAIR_SHARE) || get(Keys.FAIR_SHARE));
    }

    /** What differs in {@code next}, each as "KEY old -> new". */
    public List<String> changesTo(Settings next) {
        Stream<Setting<?>> plain = Keys.all().stream().map(key -> setting(key, ""));
        List<String> changes = new ArrayList<>();
        Stream.concat(
                        plain,
                        Layer.of(Stream.concat(ofMethods(), next.ofMethods())).settings())
                .forEach(each -> {
                    Setting<?> before = setting(each.key, each.method);
                    Setting<?> after = next.setting(each.key, each.method);
                    if (!before.value.equals(after.value)) {
                        changes.add(each.name() + " " + before.text() + " -> " + after.text());
                    }
                });
        return changes;
    }
}

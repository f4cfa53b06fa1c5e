package dev.elasticpool.settings;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. The values that one party has set: the configuration, the rules, or people by hand. Immutable. */
public final class Layer {
    public static final Layer EMPTY = new Layer(Collections.emptyMap());

    private final Map<String, Setting<?>> byId;

    private Layer(Map<String, Setting<?>> byId) {
        this.byId = byId;
    }

    /** Of two settings for one key and method, the later counts. */
    public static Layer of(Stream<? extends Setting<?>> settings) {
        Map<String, Setting<?>> byId = new TreeMap<>();
        settings.forEachOrdered(setting -> byId.put(setting.id(), setting));
        return new Layer(byId);
    }

    /** All that a pool holds. */
    public static Layer of(PoolSpec spec, Source source) {
        return of(Keys.all().stream().filter(Key::isHeldByPool).map(key -> held(key, spec, source)));
    }

    private static <T> Setting<T> held(Key<T> key, PoolSpec spec, Source source) {
        return Setting.of(key, key.valueIn(spec), source);
    }

    /** Reads our keys among a URL's parameters. A blank value counts as not set, as in Dubbo. */
    public static Layer parse(Map<String, String> parameters, Source source) {
        Layer layer = EMPTY;
        for (Map.Entry<String, String> entry : ours(parameters).entrySet()) {
            layer = layer.with(entry.getKey(), entry.getValue(), source);
        }
        return layer;
    }

    /** The parameters that set one of our keys. Those spelt as in the manual come first, in the table's order. */
    static Map<String, String> ours(Map<String, String> parameters) {
        Map<String, String> ours = new TreeMap<>(Comparator.comparing((String name) -> !isSpeltAsInManual(name))
                .thenComparing(name -> Keys.all().indexOf(Keys.in(name)))
                .thenComparing(name -> name));
        parameters.forEach((name, text) -> {
            if (Keys.in(name) != null && text != null && !UserText.trim(text).isEmpty()) {
                ours.put(name, text);
            }
        });
        return ours;
    }

    static boolean isSpeltAsInManual(String name) {
        Key<?> key = Keys.in(name);
        return key != null && (name.equals(key.name) || name.endsWith("." + key.name));
    }

    /** Adds one value as typed, or throws {@link IllegalArgumentException}. */
    public Layer with(String name, String text, Source source) {
        Key<?> key = Keys.in(name);
        if (key == null) {
            String keys = Keys.all().stream()
                    .filter(each -> !each.is(Key.Trait.SETTER_ONLY))
                    .map(each -> each.name)
                    .collect(Collectors.joining(", "));
            throw PoolSpec.invalid(UserText.printable(name), text, "one of the keys " + keys);
        }
        Setting<?> setting = Setting.parse(key, name, text, source);
        Setting<?> twin = byId.get(setting.id());
        if (twin != null && !twin.equals(setting)) {
            throw PoolSpec.invalid(
                    setting.typedName, text, "left out, or equal to " + twin + ", which is the same setting");
        }
        return plus(of(Stream.of(setting)));
    }

    public Stream<Setting<?>> settings() {
        return byId.values().stream();
    }

    public boolean isEmpty() {
        return byId.isEmpty();
    }

    /** This layer with another on top. */
    public Layer plus(Layer top) {
        return top.isEmpty() ? this : of(Stream.concat(settings(), top.settings()));
    }

    public Layer filter(Predicate<Setting<?>> keep) {
        return of(settings().filter(keep));
    }

    public Layer forPort() {
        return filter(setting -> setting.key.scope == Key.Scope.PORT);
    }

    public Layer forService() {
        return filter(setting -> setting.key.scope != Key.Scope.PORT);
    }

    /** Whether this layer has the same value for that key and method. */
    public boolean has(Setting<?> setting) {
        return setting.equals(byId.get(setting.id()));
    }

    /** Drops the values of the keys that were set, altered or unset between two states of another layer. */
    public Layer withoutKeysAltered(Layer before, Layer after) {
        return filter(setting -> Objects.equals(before.byId.get(setting.id()), after.byId.get(setting.id())));
    }

    @SuppressWarnings("unchecked") // A setting is filed under its own key.
    <T> @Nullable Setting<T> find(Key<T> key, String method) {
        return (Setting<T>) byId.get(Setting.id(key, method));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layer && byId.equals(((Layer) other).byId);
    }

    @Override
    public int hashCode() {
        return byId.hashCode();
    }

    @Override
    public String toString() {
        return settings().map(Setting::toString).collect(Collectors.joining(", "));
    }
}

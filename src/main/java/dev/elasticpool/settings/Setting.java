package dev.elasticpool.settings;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolSpec;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Internal. One key's value, for one method or for all, and where it came from. Equal by key, method and value. */
public final class Setting<T> {
    public final Key<T> key;

    /** Empty if the value is not one method's. */
    public final String method;

    public final T value;
    public final Source source;

    /** The name as it was written, for messages. */
    final String typedName;

    Setting(Key<T> key, String method, T value, Source source, String typedName) {
        this.key = key;
        this.method = method;
        this.value = value;
        this.source = source;
        this.typedName = typedName;
    }

    public static <T> Setting<T> of(Key<T> key, T value, Source source) {
        return new Setting<>(key, "", value, source, key.name);
    }

    /** Reads {@code KEY} or {@code METHOD.KEY} and its value, or throws {@link IllegalArgumentException}. */
    static <T> Setting<T> parse(Key<T> key, String name, String text, Source source) {
        String method = Keys.named(name) == null ? name.substring(0, name.indexOf('.')) : "";
        if (!method.isEmpty() && key.scope != Key.Scope.METHOD) {
            throw PoolSpec.invalid(UserText.printable(name), text, "written as " + key.name + ", with no method");
        }
        return new Setting<>(key, method, key.type.parse(name, text), source, UserText.printable(name));
    }

    /** Ignores the method's case, since a protobuf method is SayHello on the wire and sayHello in Java. */
    static String id(Key<?> key, String method) {
        return method.isEmpty() ? key.name : method.toLowerCase(Locale.ROOT) + "." + key.name;
    }

    String id() {
        return id(key, method);
    }

    /** The name as the manual spells it. */
    public String name() {
        return method.isEmpty() ? key.name : UserText.printable(method) + "." + key.name;
    }

    public String text() {
        return key.print(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Setting
                && id().equals(((Setting<?>) other).id())
                && value.equals(((Setting<?>) other).value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id(), value);
    }

    @Override
    public String toString() {
        return name() + "=" + text();
    }
}

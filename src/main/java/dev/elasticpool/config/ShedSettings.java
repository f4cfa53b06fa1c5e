package dev.elasticpool.config;

import dev.elasticpool.internal.UserText;
import java.util.Map;
import java.util.TreeMap;
import org.apache.dubbo.common.URL;
import org.jspecify.annotations.Nullable;

/** Internal. One service's {@code shed-late}, with the values of its methods. */
public final class ShedSettings {
    public static final String KEY = "shed-late";
    private static final String METHOD_SUFFIX = "." + KEY;

    private final boolean on;
    private final boolean optedOut;

    /** Ignores case, since a protobuf method is SayHello on the wire and sayHello in Java. */
    private final Map<String, Boolean> methods = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Reads a service's URL, or throws {@link IllegalArgumentException}. */
    public static ShedSettings read(URL url) {
        return new ShedSettings(url);
    }

    private ShedSettings(URL url) {
        String value = UserText.trim(url.getParameter(KEY, ""));
        on = !value.isEmpty() && Settings.flag(KEY, value);
        // Kept apart from the URL, where a rule for the whole application would overwrite it.
        optedOut = UserText.keyword(DubboLine.ownParameters(url).getOrDefault(KEY, ""))
                .equals("false");
        url.getParameters().forEach((key, text) -> {
            if (key.endsWith(METHOD_SUFFIX)
                    && text != null
                    && !UserText.trim(text).isEmpty()) {
                String method = key.substring(0, key.length() - METHOD_SUFFIX.length());
                methods.put(method, Settings.flag(UserText.printable(key), text));
            }
        });
    }

    /** Whether the service sheds. {@code poolWide} is the value that an operator has set for its pool, if any. */
    public boolean isOn(@Nullable Boolean poolWide) {
        return !optedOut && (poolWide == null ? on : poolWide);
    }

    public boolean isOn(@Nullable Boolean poolWide, String method) {
        Boolean own = methods.get(method);
        return own == null ? isOn(poolWide) : own;
    }

    /** Whether any method sheds. */
    public boolean isEverOn(@Nullable Boolean poolWide) {
        return isOn(poolWide) || methods.containsValue(true);
    }

    /** The service's value, and those of its methods, for the log. */
    public String describe() {
        return isOn(null) + (methods.isEmpty() ? "" : " " + UserText.printable(methods));
    }
}

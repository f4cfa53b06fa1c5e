package dev.elasticpool.settings;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Internal. Finds pool settings among an application's properties that Dubbo has dropped without a word. */
public final class PropertyAudit {
    /** The config that a property belongs to, whether it is under {@code parameters}, and its own name. */
    private static final Pattern PROPERTY = Pattern.compile(
            "(dubbo\\.(?:protocol|provider|consumer|(?:protocols|providers|consumers)\\.[^.]+)\\.)(parameters\\.)?(.+)",
            Pattern.CASE_INSENSITIVE);

    /** Near misses that are properties of Dubbo's. */
    private static final List<String> DUBBOS_OWN = Arrays.asList("actives", "threadpool");

    private PropertyAudit() {}

    /**
     * Returns a warning for each such property, or environment variable.
     *
     * @param arrived the parameters that did reach the port
     * @param poolIsOurs if not, Dubbo's own keys are none of our business
     */
    public static List<String> warnings(
            Map<String, String> properties, Map<String, String> arrived, boolean poolIsOurs) {
        Set<Key<?>> arrivedKeys =
                Layer.ours(arrived).keySet().stream().<Key<?>>map(Keys::in).collect(Collectors.toSet());
        List<String> warnings = new ArrayList<>();
        new TreeMap<>(properties).forEach((name, text) -> {
            boolean variable = name.startsWith("DUBBO_");
            Matcher parts =
                    PROPERTY.matcher(variable ? name.toLowerCase(Locale.ROOT).replace('_', '.') : name);
            if (!parts.matches() || UserText.trim(text).isEmpty() || text.contains("${")) {
                return;
            }
            Key<?> key = Keys.named(parts.group(3));
            Key<?> meant = key == null ? nearest(parts.group(3)) : key;
            if (meant == null || !(poolIsOurs || meant.isOurs())) {
                return;
            }
            String problem = problem(meant, key != null, parts, text, arrivedKeys.contains(meant));
            if (problem != null) {
                warnings.add(problem + " (in " + UserText.printable(name + "=" + text) + ").");
            }
        });
        return warnings;
    }

    private static @Nullable String problem(Key<?> key, boolean known, Matcher parts, String text, boolean arrived) {
        boolean underParameters = parts.group(2) != null;
        boolean property = key.is(Key.Trait.DUBBO_PROPERTY);
        if (known && property && !underParameters && !UserText.trim(text).matches("[-+]?\\d{1,9}")) {
            String allowed = key == Keys.ALIVE ? "a whole number of milliseconds, with no unit" : "a whole number";
            return PoolSpec.invalid(key.name, text, allowed).getMessage() + ". Dubbo has dropped it";
        }
        // What another port or the consumer side has received cannot be seen from here.
        boolean elsewhere = !parts.group(1).matches("(?i)dubbo\\.(protocol|provider)\\.");
        boolean wellPlaced = underParameters || (property && parts.group(3).equalsIgnoreCase(key.name));
        if (known && (wellPlaced ? arrived || elsewhere : arrived && key == Keys.THREAD_NAME)) {
            return null;
        }
        String write = parts.group(1) + (property || key == Keys.THREAD_NAME ? "" : "parameters.") + key.name;
        return "The pool setting " + UserText.printable(parts.group(3) + "=" + text)
                + " is not in force, as Dubbo does not pass it on. Write " + UserText.printable(write + "=" + text)
                + " as a property";
    }

    /** The key that is one slip of the fingers away, if any is. */
    private static @Nullable Key<?> nearest(String typed) {
        String letters = Keys.letters(typed);
        return DUBBOS_OWN.contains(letters)
                ? null
                : Keys.all().stream()
                        .filter(key -> isOneSlipApart(letters, Keys.letters(key.name)))
                        .findFirst()
                        .orElse(null);
    }

    /** One letter added, dropped or changed, or two swapped. */
    private static boolean isOneSlipApart(String a, String b) {
        int shorter = Math.min(a.length(), b.length());
        int head = 0;
        while (head < shorter && a.charAt(head) == b.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter && a.charAt(a.length() - 1 - tail) == b.charAt(b.length() - 1 - tail)) {
            tail++;
        }
        String left = a.substring(head, a.length() - tail);
        String right = b.substring(head, b.length() - tail);
        return Math.max(left.length(), right.length()) <= 1
                || (left.length() == 2
                        && new StringBuilder(left).reverse().toString().equals(right));
    }
}

package dev.elasticpool.settings;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.engine.PoolSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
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

    private static final String UNNAMED = "dubbo.protocol.";

    /** Near misses that are properties of Dubbo's. */
    private static final List<String> DUBBOS_OWN = Arrays.asList("actives", Keys.POOL_NAME);

    private PropertyAudit() {}

    /**
     * Returns a warning for each such property, or environment variable.
     *
     * @param arrived the parameters that did reach the port
     * @param portsPrefix as from {@link #prefixOf}
     * @param poolIsOurs if not, Dubbo's own keys are none of our business
     */
    public static List<String> warnings(
            Map<String, String> properties, Map<String, String> arrived, String portsPrefix, boolean poolIsOurs) {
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
            if (isLostPoolName(parts, text, arrived, portsPrefix)) {
                warnings.add(notInForce(parts, text, portsPrefix + Keys.POOL_NAME + "=" + text) + where(name, text));
            }
            Key<?> key = Keys.named(parts.group(3));
            Key<?> meant = key == null ? nearest(parts.group(3)) : key;
            if (meant == null || !(poolIsOurs || meant.isOurs())) {
                return;
            }
            String problem = problem(meant, key != null, parts, text, arrivedKeys.contains(meant), portsPrefix);
            if (problem != null) {
                warnings.add(problem + where(name, text));
            }
        });
        return warnings;
    }

    /** The same for the properties of one service and its methods. {@code arrived} is the service's parameters. */
    public static List<String> ofService(Map<String, String> properties, String type, Map<String, String> arrived) {
        Set<String> arrivedNames = arrived.keySet().stream().map(Keys::letters).collect(Collectors.toSet());
        String prefix = "dubbo.service." + type + ".";
        List<String> warnings = new ArrayList<>();
        properties.forEach((name, text) -> {
            String path = name.replace("dubbo.services.", "dubbo.service.");
            Key<?> key = path.startsWith(prefix) ? Keys.named(path.substring(path.lastIndexOf('.') + 1)) : null;
            if (key != null
                    && key.isOurs()
                    && !UserText.trim(text).isEmpty()
                    && !arrivedNames.contains(
                            Keys.letters(path.substring(prefix.length()).replace("parameters.", "")))) {
                warnings.add("The pool setting " + UserText.printable(key.name + "=" + text)
                        + " is not in force, as Dubbo does not pass it on. Write " + prefix + "[METHOD.]parameters."
                        + key.name
                        + ", with the method's name as it is in Java" + where(name, text));
            }
        });
        return warnings;
    }

    /** What the properties of a port's protocol begin with. Once any is named, Dubbo reads only those with its name. */
    public static String prefixOf(Map<String, String> properties, String protocol, int port) {
        Function<String, Boolean> hasPort = prefix -> String.valueOf(port).equals(properties.get(prefix + "port"));
        return properties.keySet().stream()
                .map(PROPERTY::matcher)
                .filter(Matcher::matches)
                .map(parts -> parts.group(1))
                .filter(prefix -> prefix.startsWith("dubbo.protocols."))
                .filter(prefix -> hasPort.apply(prefix)
                        || protocol.equals(properties.getOrDefault(prefix + "name", prefix.split("\\.", -1)[2])))
                .sorted()
                .max(Comparator.comparing(hasPort))
                .orElse(UNNAMED);
    }

    private static boolean isLostPoolName(Matcher parts, String text, Map<String, String> arrived, String portsPrefix) {
        return parts.group().equalsIgnoreCase(UNNAMED + Keys.POOL_NAME)
                && !portsPrefix.equals(UNNAMED)
                && !arrived.containsKey(Keys.POOL_NAME)
                && PoolKind.named(UserText.trim(text)) != null;
    }

    private static String where(String name, String text) {
        return " (in " + UserText.printable(name + "=" + text) + ").";
    }

    private static String notInForce(Matcher parts, String text, String line) {
        return "The pool setting " + UserText.printable(parts.group(3) + "=" + text)
                + " is not in force, as Dubbo does not pass it on. Write " + UserText.printable(line)
                + " as a property";
    }

    private static @Nullable String problem(
            Key<?> key, boolean known, Matcher parts, String text, boolean arrived, String portsPrefix) {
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
        // A provider config has no corethreads.
        boolean ofPort = parts.group(1).equalsIgnoreCase(UNNAMED) || (!elsewhere && key == Keys.CORE_THREADS);
        String prefix = ofPort ? portsPrefix : parts.group(1);
        String name = prefix + (property || key == Keys.THREAD_NAME ? "" : "parameters.") + key.name;
        // Dubbo 2.7 takes parameters only as one list.
        boolean asWritten = name.equalsIgnoreCase(parts.group());
        return notInForce(
                parts, text, asWritten ? prefix + "parameters=[{" + key.name + ":" + text + "}]" : name + "=" + text);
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

package dev.elasticpool.internal;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Internal. Handles text that people typed. */
public final class UserText {
    private static final Pattern EDGE_SPACE = Pattern.compile("^[\\s\\p{Z}]+|[\\s\\p{Z}]+$");

    /** The most characters of a caller's choosing that are kept as a name. */
    public static final int LONGEST_LABEL = 64;

    private UserText() {}

    /** A name that a caller chose, made printable and cut to {@link #LONGEST_LABEL}. */
    public static String label(String name) {
        String text = printable(name.substring(0, Math.min(name.length(), LONGEST_LABEL)));
        return text.substring(0, Math.min(text.length(), LONGEST_LABEL));
    }

    /** Lists a map as "a=1, b=2". */
    public static String pairs(Map<?, ?> values) {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(", "));
    }

    /** Drops the spaces around a value, the no-break and full-width ones too. */
    public static String trim(String typed) {
        return EDGE_SPACE.matcher(typed).replaceAll("");
    }

    /** The form in which a keyword is compared. */
    public static String keyword(String typed) {
        return trim(typed).toLowerCase(Locale.ROOT);
    }

    /** Escapes what could forge a log line or drive a terminal. */
    public static String printable(Object value) {
        String text = String.valueOf(value);
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            int type = Character.getType(letter);
            if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR) {
                safe.append(String.format("\\u%04x", (int) letter));
            } else {
                safe.append(letter);
            }
        }
        return safe.toString();
    }
}

package dev.elasticpool.internal.admission;

import dev.elasticpool.internal.UserText;
import org.jspecify.annotations.Nullable;

/** Internal. The values of {@code call-priority}, from the first to be served to the last. */
public enum Priority {
    CRITICAL,
    NORMAL,
    LOW;

    /** Reads what a caller sent. Anything unknown counts as normal. */
    public static Priority sent(@Nullable Object value) {
        if (value instanceof String && ((String) value).length() <= UserText.LONGEST_LABEL) {
            String word = ((String) value).trim();
            return word.equalsIgnoreCase("critical") ? CRITICAL : word.equalsIgnoreCase("low") ? LOW : NORMAL;
        }
        return NORMAL;
    }
}

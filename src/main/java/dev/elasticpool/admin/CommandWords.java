package dev.elasticpool.admin;

import dev.elasticpool.internal.UserText;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what people type into the command or an MBean's operation. */
final class CommandWords {
    private CommandWords() {}

    /** People put spaces around an equals sign, and several words into one HTTP parameter. */
    static List<String> of(String typed) {
        String line = UserText.trim(typed);
        return line.isEmpty()
                ? Collections.emptyList()
                : Arrays.asList(
                        line.replaceAll("[\\s\\p{Z}]*=[\\s\\p{Z}]*", "=").split("[\\s\\p{Z}]+"));
    }

    /** Reads words of the form {@code KEY=VALUE}, or throws {@link IllegalArgumentException}. */
    static Map<String, String> pairs(List<String> words) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String word : words) {
            int equals = word.indexOf('=');
            if (equals < 1) {
                throw new IllegalArgumentException("Not KEY=VALUE: " + UserText.printable(word));
            }
            if (values.put(UserText.keyword(word.substring(0, equals)), word.substring(equals + 1)) != null) {
                throw new IllegalArgumentException("A key is given twice: " + UserText.printable(word));
            }
        }
        return values;
    }
}

package dev.elasticpool.bench.rpc;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Words of the form {@code KEY=VALUE}, or {@code KEY} for a switch. Each is taken once, so a misspelt one is left. */
final class Words {
    private final Map<String, String> left;

    Words(String text) {
        left = parse(text);
    }

    static Map<String, String> parse(String text) {
        Map<String, String> words = new LinkedHashMap<>();
        for (String word : text.strip().split("\\s+")) {
            String[] parts = word.split("=", 2);
            if (!word.isEmpty()) {
                words.put(parts[0], parts.length == 1 ? "" : parts[1]);
            }
        }
        return words;
    }

    boolean flag(String key) {
        return left.remove(key) != null;
    }

    String text(String key, String otherwise) {
        String value = left.remove(key);
        return value == null ? otherwise : value;
    }

    int number(String key, int otherwise) {
        return numbers(key, "\\d+", Integer.toString(otherwise))[0];
    }

    /** The numbers in a value that has the given form. */
    int[] numbers(String key, String form, String otherwise) {
        String value = text(key, otherwise);
        if (!value.matches(form) || value.matches(".*\\d{8}.*")) {
            throw new IllegalArgumentException("Bad value in the case: " + key + "=" + value);
        }
        return Arrays.stream(value.split("\\D")).mapToInt(Integer::parseInt).toArray();
    }

    void requireAllTaken() {
        if (!left.isEmpty()) {
            throw new IllegalArgumentException("Unknown words in the case: " + left.keySet());
        }
    }
}

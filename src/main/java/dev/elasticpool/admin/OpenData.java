package dev.elasticpool.admin;

import java.util.List;
import java.util.Map;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import org.jspecify.annotations.Nullable;

/** Turns the views' maps and lists into JMX's open types, which a client can read without our jar. */
final class OpenData {
    private OpenData() {}

    /** Null for an empty map, which JMX has no type for. */
    static @Nullable Object of(Object value) {
        if (value instanceof List) {
            return ((List<?>) value)
                    .stream().map(row -> composite((Map<?, ?>) row)).toArray(CompositeData[]::new);
        }
        if (value instanceof Map) {
            return ((Map<?, ?>) value).isEmpty() ? null : composite((Map<?, ?>) value);
        }
        return value;
    }

    /** The name of the class that {@link #of} returns. */
    static String classOf(Object value) {
        return (value instanceof List
                        ? CompositeData[].class
                        : value instanceof Map ? CompositeData.class : value.getClass())
                .getName();
    }

    private static CompositeData composite(Map<?, ?> map) {
        String[] names = map.keySet().stream().map(String::valueOf).toArray(String[]::new);
        Object[] values = map.values().stream()
                .map(value -> value instanceof Map ? composite((Map<?, ?>) value) : value)
                .toArray();
        OpenType<?>[] types = new OpenType<?>[values.length];
        for (int i = 0; i < values.length; i++) {
            types[i] = typeOf(values[i]);
        }
        try {
            return new CompositeDataSupport(
                    new CompositeType("Figures", "Figures", names, names, types), names, values);
        } catch (OpenDataException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    private static OpenType<?> typeOf(Object value) {
        if (value instanceof CompositeData) {
            return ((CompositeData) value).getCompositeType();
        }
        if (value instanceof Double) {
            return SimpleType.DOUBLE;
        }
        return value instanceof Integer ? SimpleType.INTEGER : SimpleType.STRING;
    }
}

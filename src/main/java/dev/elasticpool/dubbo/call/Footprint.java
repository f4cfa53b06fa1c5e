package dev.elasticpool.dubbo.call;

import dev.elasticpool.dubbo.compat.Triple;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.dubbo.rpc.Invocation;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a decoded call holds. No protocol says, so it looks at a bounded sample of the arguments. */
final class Footprint {
    /** The invocation, its context and its stream, for a call with no arguments. */
    private static final long EMPTY_CALL_BYTES = 2048;

    /** A header, and a few fields that are not looked at. */
    private static final long OBJECT_BYTES = 32;

    /** A collection is judged by this many of its elements. */
    private static final int SAMPLE = 16;

    /** With the next, it bounds the time and the stack that a look takes, whatever a caller sends. */
    private static final int MOST_OBJECTS = 512;

    private static final int DEEPEST = 12;

    /** Callbacks and stream observers lead into these, which the call does not keep alive. */
    private static final Pattern NOT_DATA = Pattern.compile(
            "(java|jdk|sun|com\\.sun|io\\.netty|org\\.apache\\.dubbo\\.(rpc|remoting|common))\\..*|.*DubboProxy\\d+");

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> each = type;
                    each != null && !NOT_DATA.matcher(each.getName()).matches();
                    each = each.getSuperclass()) {
                Arrays.stream(each.getDeclaredFields())
                        .filter(Footprint::holdsData)
                        .forEach(fields::add);
            }
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private Footprint() {}

    /** Counts the data twice, since Dubbo keeps the bytes that it was decoded from. */
    static long of(Invocation call) {
        Footprint walk = new Footprint();
        Object frame = call.get("content-length"); // From 3.3, on the dubbo protocol.
        double data = walk.size(call.getArguments(), 0) + walk.size(call.getObjectAttachments(), 0);
        double bytes =
                Math.max(data, frame instanceof Integer ? (double) (Integer) frame : (double) Triple.bodyBytes(call));
        return EMPTY_CALL_BYTES + 2 * (long) Math.min(Integer.MAX_VALUE, bytes);
    }

    private static boolean holdsData(Field field) {
        if (field.getType().isPrimitive()
                || Modifier.isStatic(field.getModifiers())
                || Modifier.isTransient(field.getModifiers())) {
            return false;
        }
        try {
            field.setAccessible(true);
            return true;
        } catch (RuntimeException closedModule) {
            return false;
        }
    }

    private double size(@Nullable Object value, int depth) {
        if (value == null) {
            return 0;
        } else if (value instanceof CharSequence) {
            return (double) (OBJECT_BYTES + 2L * ((CharSequence) value).length());
        } else if (value.getClass().isArray() && !(value instanceof Object[])) {
            return (double) (OBJECT_BYTES + (long) Array.getLength(value) * (value instanceof byte[] ? 1 : Long.BYTES));
        } else if (depth > DEEPEST || seen.size() > MOST_OBJECTS || !seen.add(value)) {
            return OBJECT_BYTES;
        }
        try {
            return OBJECT_BYTES + sizeOfParts(value, depth + 1);
        } catch (IllegalAccessException | RuntimeException unreadable) {
            return OBJECT_BYTES;
        }
    }

    private double sizeOfParts(Object value, int depth) throws IllegalAccessException {
        if (value instanceof Object[]) {
            return sample(Arrays.asList((Object[]) value), depth);
        } else if (value instanceof Collection) {
            return sample((Collection<?>) value, depth);
        } else if (value instanceof Map) {
            return sample(((Map<?, ?>) value).keySet(), depth) + sample(((Map<?, ?>) value).values(), depth);
        }
        double bytes = 0;
        for (Field field : FIELDS.get(value.getClass())) {
            bytes += size(field.get(value), depth);
        }
        return bytes;
    }

    private double sample(Collection<?> elements, int depth) {
        double bytes = 0;
        int sampled = 0;
        for (Iterator<?> each = elements.iterator();
                each.hasNext() && sampled < SAMPLE && (sampled == 0 || seen.size() <= MOST_OBJECTS);
                sampled++) {
            bytes += Long.BYTES + size(each.next(), depth);
        }
        return sampled == 0 ? 0 : bytes * elements.size() / sampled;
    }
}

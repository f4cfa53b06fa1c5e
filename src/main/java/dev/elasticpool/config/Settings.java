package dev.elasticpool.config;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.PoolKind;
import dev.elasticpool.internal.pool.PoolSpec;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.dubbo.common.URL;

/** Internal. Turns a pool's settings from text into a {@link PoolSpec}, and back. */
public final class Settings {
    public static final String THREADS = "threads";
    public static final String CORE_THREADS = "corethreads";
    public static final String CORES = "cores";
    public static final String QUEUES = "queues";
    public static final String ALIVE = "alive";
    public static final String POLICY = "adaptive-policy";
    public static final String INTERVAL = "adaptive-interval";
    public static final String STEP = "adaptive-step";
    public static final String BACKLOG = "adaptive-backlog";
    public static final String DUMP = "dump.enable";

    /** The keys that size a pool. All of them can change while it runs. */
    public static final List<String> KEYS = Collections.unmodifiableList(
            Arrays.asList(THREADS, CORE_THREADS, CORES, QUEUES, ALIVE, POLICY, INTERVAL, STEP, BACKLOG));

    private static final String UNLIMITED = "unlimited";

    private Settings() {}

    /** Returns those of {@link #KEYS} that a URL sets, unchecked. A blank value counts as not set, as in Dubbo. */
    public static Map<String, String> read(URL url) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String key : KEYS) {
            String value = UserText.keyword(url.getParameter(key, ""));
            if (!value.isEmpty()) {
                values.put(key, value);
            }
        }
        return values;
    }

    /** Returns the spec that a URL asks for, or throws {@link IllegalArgumentException}. */
    public static PoolSpec of(PoolKind kind, URL url) {
        return apply(PoolSpec.defaults(kind), read(url));
    }

    /** Throws {@link IllegalArgumentException} if a service's URL has a bad value, {@code shed-late} included. */
    public static void check(PoolKind kind, URL url) {
        of(kind, url);
        ShedSettings.read(url);
    }

    /** Returns {@code base} with some values changed, or throws {@link IllegalArgumentException}. */
    public static PoolSpec apply(PoolSpec base, Map<String, String> values) {
        return base.with(draft -> write(values, draft));
    }

    /** Parses {@code values} into a draft, or throws {@link IllegalArgumentException}. */
    public static void write(Map<String, String> values, PoolSpec.Draft draft) {
        values.forEach((key, value) -> write(key, value, draft));
        String cores = values.get(CORES);
        String coreThreads = values.get(CORE_THREADS);
        if (cores != null && coreThreads != null && integer(CORES, cores) != integer(CORE_THREADS, coreThreads)) {
            throw PoolSpec.invalid(
                    CORES, cores, "left out, or equal to corethreads=" + coreThreads + ", which is the same setting");
        }
        if (cores != null && (draft.coreThreads < 0 || (draft.threads > 0 && draft.coreThreads > draft.threads))) {
            throw PoolSpec.invalid(CORES, cores, "0 to threads (" + draft.threads + ")");
        }
    }

    private static void write(String key, String value, PoolSpec.Draft draft) {
        switch (key) {
            case THREADS:
                draft.threads = UserText.keyword(value).equals(UNLIMITED) ? PoolSpec.UNLIMITED : integer(key, value);
                break;
            case CORE_THREADS:
            case CORES:
                draft.coreThreads = integer(key, value);
                break;
            case QUEUES:
                draft.queues = integer(key, value);
                break;
            case ALIVE:
                draft.aliveNanos = millisAsNanos(key, value);
                break;
            case POLICY:
                draft.backlogPolicy = choose(key, value, "backlog", "auto");
                break;
            case INTERVAL:
                draft.intervalNanos = millisAsNanos(key, value);
                break;
            case STEP:
                draft.step = integer(key, value);
                break;
            case BACKLOG:
                draft.backlog = integer(key, value);
                break;
            default:
                throw PoolSpec.invalid(
                        UserText.printable(key),
                        value,
                        "one of the keys " + String.join(", ", KEYS) + ", " + ShedSettings.KEY);
        }
    }

    /** Returns every setting as text that {@link #apply} reads back. */
    public static Map<String, String> all(PoolSpec spec) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(THREADS, spec.threads == PoolSpec.UNLIMITED ? UNLIMITED : String.valueOf(spec.threads));
        values.put(CORE_THREADS, String.valueOf(spec.coreThreads));
        values.put(QUEUES, String.valueOf(spec.queues));
        values.put(ALIVE, String.valueOf(NANOSECONDS.toMillis(spec.aliveNanos)));
        if (spec.kind == PoolKind.ADAPTIVE_CORE) {
            values.put(POLICY, spec.backlogPolicy ? "backlog" : "auto");
            values.put(INTERVAL, String.valueOf(NANOSECONDS.toMillis(spec.intervalNanos)));
            values.put(STEP, String.valueOf(spec.step));
            values.put(BACKLOG, String.valueOf(spec.backlog));
        }
        return values;
    }

    /** Returns the settings that have an effect. */
    public static Map<String, String> inForce(PoolSpec spec) {
        Map<String, String> values = all(spec);
        if (!spec.backlogPolicy) {
            values.keySet().removeAll(Arrays.asList(INTERVAL, STEP, BACKLOG));
        }
        return values;
    }

    /** Parses true or false, or throws {@link IllegalArgumentException}. */
    public static boolean flag(String key, String value) {
        return choose(key, value, "true", "false");
    }

    /** Whether a full pool writes its stacks to a file. Throws {@link IllegalArgumentException} for a bad value. */
    public static boolean dumps(URL url) {
        return flag(DUMP, url.getParameter(DUMP, "true"));
    }

    /** Returns the name that Dubbo gives a pool's threads, safe to print. */
    public static String threadName(URL url) {
        Object attribute = DubboLine.attribute(url, "threadname");
        String name = url.getParameter("threadname", attribute == null ? "Dubbo" : attribute.toString());
        return UserText.printable(UserText.trim(name));
    }

    private static boolean choose(String key, String value, String yes, String no) {
        String word = UserText.keyword(value);
        if (!word.equals(yes) && !word.equals(no)) {
            throw PoolSpec.invalid(key, value, yes + " or " + no);
        }
        return word.equals(yes);
    }

    private static int integer(String key, String value) {
        try {
            return Integer.parseInt(UserText.trim(value));
        } catch (NumberFormatException notANumber) {
            throw PoolSpec.invalid(key, value, "a whole number, at most " + Integer.MAX_VALUE);
        }
    }

    private static long millisAsNanos(String key, String value) {
        try {
            return MILLISECONDS.toNanos(Long.parseLong(UserText.trim(value)));
        } catch (NumberFormatException notANumber) {
            throw PoolSpec.invalid(key, value, "a whole number of milliseconds, with no unit");
        }
    }
}

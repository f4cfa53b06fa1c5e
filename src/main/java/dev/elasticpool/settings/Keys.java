package dev.elasticpool.settings;

import static dev.elasticpool.settings.Key.Scope.METHOD;
import static dev.elasticpool.settings.Key.Scope.PORT;
import static dev.elasticpool.settings.Key.Trait.ADAPTIVE;
import static dev.elasticpool.settings.Key.Trait.BACKLOG;
import static dev.elasticpool.settings.Key.Trait.DUBBO_PARAMETER;
import static dev.elasticpool.settings.Key.Trait.DUBBO_PROPERTY;
import static dev.elasticpool.settings.Key.Trait.NEEDS_FAIR_SHARE;
import static dev.elasticpool.settings.Key.Trait.PROTECTS;
import static dev.elasticpool.settings.Key.Trait.RARE;
import static dev.elasticpool.settings.Key.Trait.READ_AT_START;
import static dev.elasticpool.settings.Key.Trait.SETTER_ONLY;
import static dev.elasticpool.settings.ValueType.FLAG;
import static dev.elasticpool.settings.ValueType.MILLIS;
import static dev.elasticpool.settings.ValueType.NUMBER;
import static dev.elasticpool.settings.ValueType.NUMBER_OR_UNLIMITED;
import static dev.elasticpool.settings.ValueType.TEXT;

import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.PoolSpec;
import dev.elasticpool.internal.engine.Protection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. Every setting, in the order in which they are shown. Parsing, rules, the command and logs follow from it. */
public final class Keys {
    /** Dubbo's own key, which picks the pool. It has no row, as no pool can change it. */
    public static final String POOL_NAME = "threadpool";

    /** Another name for {@link #CORE_THREADS}, which Dubbo's manual uses and its pools ignore. */
    public static final String CORES = "cores";

    private static final List<Key<?>> TABLE = new ArrayList<>();
    private static final Map<String, Key<?>> BY_LETTERS = new HashMap<>();

    public static final Key<Integer> THREADS = row(new Key<>(
            "threads",
            NUMBER_OR_UNLIMITED,
            spec -> spec.threads,
            (spec, value) -> spec.threads = value,
            DUBBO_PROPERTY));
    public static final Key<Integer> CORE_THREADS = row(new Key<>(
            "corethreads",
            NUMBER,
            spec -> spec.coreThreads,
            (spec, value) -> spec.coreThreads = value,
            DUBBO_PROPERTY));
    public static final Key<Integer> QUEUES =
            row(new Key<>("queues", NUMBER, spec -> spec.queues, (spec, value) -> spec.queues = value, DUBBO_PROPERTY));
    public static final Key<Long> ALIVE = row(new Key<>(
            "alive", MILLIS, spec -> spec.aliveNanos, (spec, value) -> spec.aliveNanos = value, DUBBO_PROPERTY));
    public static final Key<Boolean> BACKLOG_POLICY = row(new Key<>(
            "adaptive-policy",
            ValueType.either("backlog", "auto"),
            spec -> spec.backlogPolicy,
            (spec, value) -> spec.backlogPolicy = value,
            ADAPTIVE));
    public static final Key<Long> INTERVAL = row(new Key<>(
            "adaptive-interval",
            MILLIS,
            spec -> spec.intervalNanos,
            (spec, value) -> spec.intervalNanos = value,
            ADAPTIVE,
            BACKLOG));
    public static final Key<Integer> STEP = row(new Key<>(
            "adaptive-step", NUMBER, spec -> spec.step, (spec, value) -> spec.step = value, ADAPTIVE, BACKLOG));
    public static final Key<Integer> BACKLOG_TASKS = row(new Key<>(
            "adaptive-backlog",
            NUMBER,
            spec -> spec.backlog,
            (spec, value) -> spec.backlog = value,
            ADAPTIVE,
            BACKLOG));
    public static final Key<Boolean> CORE_TIMES_OUT = row(new Key<>(
            "allowCoreThreadTimeOut",
            FLAG,
            spec -> spec.coreTimesOut,
            (spec, value) -> spec.coreTimesOut = value,
            SETTER_ONLY,
            RARE));
    public static final Key<Boolean> VIRTUAL_THREADS = row(new Key<>(
            "virtual-threads", FLAG, spec -> spec.virtualThreads, (spec, value) -> spec.virtualThreads = value, RARE));
    public static final Key<Protection> PROTECTION =
            row(new Key<>("protection", PORT, ValueType.PROTECTION, Protection.ON, RARE));
    public static final Key<Boolean> SHED_LATE = row(new Key<>("shed-late", METHOD, FLAG, true, PROTECTS));

    /** The default is false for a pool of one thread, whose user wants order. */
    public static final Key<Boolean> FAIR_SHARE = row(new Key<>("fair-share", PORT, FLAG, true, PROTECTS));

    /** By default, each caller says. */
    public static final Key<Priority> CALL_PRIORITY = row(
            new Key<>("call-priority", METHOD, ValueType.PRIORITY, Priority.NORMAL, PROTECTS, NEEDS_FAIR_SHARE, RARE));

    /** A service's value caps all its methods together. Zero switches off. */
    public static final Key<Integer> MAX_RUNNING =
            row(new Key<>("max-running", METHOD, ValueType.CAP, PoolSpec.UNLIMITED, PROTECTS, NEEDS_FAIR_SHARE, RARE));

    public static final Key<Boolean> INTERRUPT_LATE =
            row(new Key<>("interrupt-late", METHOD, FLAG, false, PROTECTS, RARE));
    public static final Key<Boolean> SHED_REPLY = row(new Key<>("shed-reply", METHOD, FLAG, true, PROTECTS, RARE));
    public static final Key<String> THREAD_NAME =
            row(new Key<>("threadname", PORT, TEXT, "DubboServerHandler", DUBBO_PARAMETER, READ_AT_START, RARE));
    public static final Key<Boolean> DUMP = row(new Key<>("dump.enable", PORT, FLAG, true, DUBBO_PARAMETER, RARE));

    /** Empty stands for the home folder. */
    public static final Key<String> DUMP_DIRECTORY =
            row(new Key<>("dump.directory", PORT, TEXT, "", DUBBO_PARAMETER, RARE));

    static {
        BY_LETTERS.put(CORES, CORE_THREADS);
    }

    private Keys() {}

    private static <T> Key<T> row(Key<T> key) {
        TABLE.add(key);
        if (!key.is(SETTER_ONLY)) {
            BY_LETTERS.put(letters(key.name), key);
        }
        return key;
    }

    public static List<Key<?>> all() {
        return Collections.unmodifiableList(TABLE);
    }

    /** Finds a key however it is spelt: shed-late, shedLate, SHED_LATE or shed.late. */
    public static @Nullable Key<?> named(String typed) {
        return BY_LETTERS.get(letters(typed));
    }

    /** Finds the key in {@code KEY} or {@code METHOD.KEY}. Dubbo's keys under another prefix are someone else's. */
    public static @Nullable Key<?> in(String parameter) {
        Key<?> key = named(parameter);
        int dot = parameter.indexOf('.');
        if (key != null || dot < 1) {
            return key;
        }
        key = named(parameter.substring(dot + 1));
        return key != null && key.isOurs() ? key : null;
    }

    /** A name's letters and digits, in lower case. */
    static String letters(String name) {
        StringBuilder letters = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetterOrDigit(name.charAt(i))) {
                letters.append(Character.toLowerCase(name.charAt(i)));
            }
        }
        return letters.toString();
    }
}

package dev.elasticpool.internal.calls;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** All the calls of one priority. */
final class Level extends Share {
    /** Critical calls leave normal ones one in this many of the threads, and of the places to wait. */
    static final int NORMAL_KEEPS_ONE_IN = 10;

    final Priority priority;
    final Map<String, CallerShare> callers = new HashMap<>();
    final Set<Lane> waitingLanes = new LinkedHashSet<>();

    Level(Priority priority) {
        this.priority = priority;
    }
}

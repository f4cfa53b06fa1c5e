package dev.elasticpool.internal.admission;

import java.util.HashMap;
import java.util.Map;

/** All the calls of one priority. */
final class Level extends Share {
    /** Critical calls leave normal ones one in this many of the threads, and of the places to wait. */
    static final int NORMAL_KEEPS_ONE_IN = 10;

    final Priority priority;

    /** Its place among the levels, from 0 for the highest. */
    final int index;

    final Map<String, CallerShare> callers = new HashMap<>();

    /** The callers that wait, by whose turn it is. */
    final Heap<CallerShare> turns = new Heap<>();

    @SuppressWarnings("EnumOrdinal") // The order of priorities is their meaning.
    Level(Priority priority) {
        this.priority = priority;
        index = priority.ordinal();
    }
}

package dev.elasticpool.internal.calls;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** All the calls of one priority. */
final class Level extends Share {
    final Map<String, CallerShare> callers = new HashMap<>();
    final Set<Lane> waitingLanes = new LinkedHashSet<>();
}

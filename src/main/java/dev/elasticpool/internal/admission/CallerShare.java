package dev.elasticpool.internal.admission;

import java.util.HashMap;
import java.util.Map;

/** One calling application's calls of one priority. */
final class CallerShare extends Share {
    final String name;
    final Level level;
    final Map<MethodShare, Lane> lanes = new HashMap<>(2);

    /** Its waiting lanes that no cap holds back, by whose turn it is. */
    final Heap<Lane> turns = new Heap<>();

    /** In its level's turns while it has any of its own. */
    final Heap.Entry<CallerShare> turn = new Heap.Entry<>(this);

    /** Orders callers that tie in all else. */
    final long sequence;

    CallerShare(String name, Level level, long sequence) {
        this.name = name;
        this.level = level;
        this.sequence = sequence;
    }
}

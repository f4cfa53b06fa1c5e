package dev.elasticpool.internal.calls;

import java.util.HashMap;
import java.util.Map;

/** One calling application's calls of one priority. */
final class CallerShare extends Share {
    final String name;
    final Level level;
    final Map<MethodShare, Lane> lanes = new HashMap<>(2);

    /** Orders callers that tie in all else. */
    final long sequence;

    CallerShare(String name, Level level, long sequence) {
        this.name = name;
        this.level = level;
        this.sequence = sequence;
    }
}

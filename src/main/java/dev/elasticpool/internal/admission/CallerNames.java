package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Decides whether a name that has no share gets one. Callers choose their names, and each share is as large as any
 * other, so a stream of new names would otherwise crowd out a steady caller. Names that get none wait in one together.
 */
final class CallerNames {
    /** The caller that stands for all names that have no share of their own. */
    static final String OTHERS = "(others)";

    /** This many names can join at once, and then one a second. The second half is kept for names that come again. */
    private static final int BURST = 64;

    private static final long NANOS_FOR_EACH = SECONDS.toNanos(1);

    /** How often a name must be seen, before another takes its place in the table, to count as coming again. */
    private static final int SIGHTINGS = 3;

    private static final int TABLE_SIZE = 1024;

    private final int[] hashes = new int[TABLE_SIZE];
    private final int[] sightings = new int[TABLE_SIZE];
    private double allowance = BURST;
    private long allowanceAt;

    CallerNames(long now) {
        allowanceAt = now;
    }

    boolean admits(String name, long now) {
        allowance = Math.min(BURST, allowance + (double) (now - allowanceAt) / (double) NANOS_FOR_EACH);
        allowanceAt = now;
        int hash = name.hashCode();
        int slot = Math.floorMod(hash, TABLE_SIZE);
        sightings[slot] = hashes[slot] == hash ? Math.min(SIGHTINGS, sightings[slot] + 1) : 1;
        hashes[slot] = hash;
        boolean admitted = allowance >= (sightings[slot] == SIGHTINGS ? 1 : BURST / 2 + 1);
        allowance -= admitted ? 1 : 0;
        return admitted;
    }
}

package dev.elasticpool.internal.pool;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Says when the heap is too full to let an unbounded queue grow.
 *
 * <p>The heap's use includes garbage, so a full heap alone proves nothing. It is short only if much of it has also
 * survived a collection. Garbage in the old generation counts as surviving, which errs towards refusing.
 */
final class HeapGuard {
    /** Leaves room for the queued tasks to run, and for the survivor space that the parallel collector cannot fill. */
    private static final double FULL = 0.8;

    /** Below two thirds, the most that the serial and parallel collectors keep in the old generation by default. */
    private static final double FULL_AFTER_COLLECTION = 0.6;

    private static final List<MemoryPoolMXBean> SPACES = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(space -> space.getType() == MemoryType.HEAP)
            .collect(Collectors.toList());

    boolean isShort() {
        Runtime runtime = Runtime.getRuntime();
        double most = (double) runtime.maxMemory();
        return (double) (runtime.totalMemory() - runtime.freeMemory()) > FULL * most
                && (double) survivingBytes() > FULL_AFTER_COLLECTION * most;
    }

    private static long survivingBytes() {
        long bytes = 0;
        for (MemoryPoolMXBean space : SPACES) {
            // Young collections fill the old generation, but do not update its use after collection.
            boolean old = space.getName().contains("Old") || space.getName().contains("Tenured");
            MemoryUsage usage = old ? space.getUsage() : space.getCollectionUsage();
            bytes += usage == null ? 0 : usage.getUsed();
        }
        return bytes;
    }
}

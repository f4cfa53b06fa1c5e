package dev.elasticpool.internal.admission;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A binary heap whose members own their entries, so that any of them is moved or removed in logarithmic time. It
 * allocates only in {@link #ensureCapacity}.
 */
final class Heap<T> {
    /** A member's place in one heap at a time. The least rank is first, then the earliest time, then the sequence. */
    static final class Entry<T> {
        final T member;
        int rank;

        private long time;
        private long sequence;
        private @Nullable Heap<T> heap;
        private int index;

        Entry(T member) {
            this.member = member;
        }

        /** Leaves whichever heap it is in. */
        void remove() {
            Heap<T> from = heap;
            if (from != null) {
                heap = null;
                from.close(index);
            }
        }

        private boolean isBefore(Entry<?> other) {
            if (rank != other.rank) {
                return rank < other.rank;
            }
            return time == other.time ? sequence < other.sequence : time - other.time < 0;
        }
    }

    private static final Entry<?>[] EMPTY = {};

    private Entry<?>[] entries = EMPTY;
    private int size;

    void ensureCapacity(int members) {
        if (entries.length < members) {
            entries = Arrays.copyOf(entries, 2 * members);
        }
    }

    int size() {
        return size;
    }

    @Nullable
    T first() {
        return size == 0 ? null : get(0);
    }

    /** In no order, apart from the first. */
    @SuppressWarnings("unchecked") // Only put() adds entries.
    T get(int index) {
        return (T) entries[index].member;
    }

    /** Adds an entry, or moves it: within this heap, or here from another. */
    void put(Entry<T> entry, int rank, long time, long sequence) {
        if (entry.heap != this) {
            entry.remove();
            entry.heap = this;
            entry.index = size++;
        }
        entry.rank = rank;
        entry.time = time;
        entry.sequence = sequence;
        settle(entry, entry.index);
    }

    @SuppressWarnings("NullAway") // The array's cells beyond the size are empty.
    private void close(int gap) {
        Entry<?> last = entries[--size];
        entries[size] = null;
        if (gap < size) {
            settle(last, gap);
        }
    }

    private void settle(Entry<?> entry, int from) {
        int at = from;
        while (at > 0 && entry.isBefore(entries[(at - 1) / 2])) {
            place(entries[(at - 1) / 2], at);
            at = (at - 1) / 2;
        }
        while (at >= from && 2 * at + 1 < size) {
            int child = 2 * at + 1;
            if (child + 1 < size && entries[child + 1].isBefore(entries[child])) {
                child++;
            }
            if (!entries[child].isBefore(entry)) {
                break;
            }
            place(entries[child], at);
            at = child;
        }
        place(entry, at);
    }

    private void place(Entry<?> entry, int index) {
        entries[index] = entry;
        entry.index = index;
    }
}

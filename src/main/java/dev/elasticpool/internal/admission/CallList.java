package dev.elasticpool.internal.admission;

import org.jspecify.annotations.Nullable;

/** Calls linked through their own fields, so that any of them is removed in constant time. A call is in one at most. */
final class CallList {
    @Nullable
    Call first;

    @Nullable
    Call last;

    void add(Call call) {
        insertAfter(last, call);
    }

    /** Calls are decoded side by side, so one can get here just after another that arrived later. */
    void addInOrderOfArrival(Call call) {
        Call before = last;
        while (before != null && before.arrivedAt - call.arrivedAt > 0) {
            before = before.previous;
        }
        insertAfter(before, call);
    }

    private void insertAfter(@Nullable Call before, Call call) {
        Call after = before == null ? first : before.next;
        link(before, call);
        link(call, after);
    }

    void remove(Call call) {
        link(call.previous, call.next);
        call.previous = null;
        call.next = null;
    }

    private void link(@Nullable Call before, @Nullable Call after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }
}

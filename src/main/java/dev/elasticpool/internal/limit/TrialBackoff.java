package dev.elasticpool.internal.limit;

/** Counts windows until the next trial of one kind. Each failure doubles the wait. */
final class TrialBackoff {
    private final int longest;
    private int length;
    private int left;

    TrialBackoff(int longest) {
        this.longest = longest;
    }

    void succeeded() {
        length = 0;
        left = 0;
    }

    /** Makes one trial due. If it fails, the wait goes on growing. */
    void makeDue() {
        left = 0;
    }

    void failed() {
        length = Math.min(longest, Math.max(2, 2 * length));
        left = length;
    }

    /** Counts one window, and returns whether a trial is due. */
    boolean tick() {
        left = Math.max(0, left - 1);
        return left == 0;
    }
}

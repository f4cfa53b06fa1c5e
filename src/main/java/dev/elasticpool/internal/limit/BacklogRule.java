package dev.elasticpool.internal.limit;

/** Internal. {@code adaptive-policy=backlog}: a step up while many tasks wait, and a step down while none does. */
public final class BacklogRule extends SizingRule {
    private final int step;
    private final int backlog;

    public BacklogRule(int limit, long intervalNanos, int step, int backlog) {
        super(intervalNanos, limit, "the starting limit");
        this.step = step;
        this.backlog = backlog;
    }

    @Override
    public void accept(Sample sample) {
        limit = sample.clamp(limit);
        if (sample.waiting > backlog) {
            move(sample, step, "raised: " + sample.waiting + " tasks waited");
        } else if (sample.waiting > 0 && sample.finished() == 0) {
            move(sample, step, "raised: tasks waited and none finished");
        } else if (sample.waiting == 0) {
            move(sample, -step, "lowered: no task waited");
        }
    }

    private void move(Sample sample, long change, String why) {
        int next = sample.clamp(limit + change);
        if (next != limit) {
            limit = next;
            reason = why;
        }
    }

    @Override
    public boolean isAtRest(Sample idle) {
        return limit <= idle.floor;
    }
}

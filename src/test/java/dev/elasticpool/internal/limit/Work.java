package dev.elasticpool.internal.limit;

/** What a handler does with its thread, in virtual time. */
interface Work {
    void start(Runnable done);

    default Work then(Work next) {
        return done -> start(() -> next.start(done));
    }

    static Work block(Timeline time, long meanNanos) {
        return done -> time.after(time.about(meanNanos), done);
    }

    static Work exactly(Timeline time, long nanos) {
        return done -> time.after(nanos, done);
    }

    static Work sometimes(Timeline time, double probability, Work rare, Work usual) {
        return done -> (time.chance(probability) ? rare : usual).start(done);
    }

    /** Does {@code inside} if it starts in the given span of time, and {@code outside} if not. */
    static Work between(Timeline time, long from, long to, Work inside, Work outside) {
        return done -> (time.now() >= from && time.now() < to ? inside : outside).start(done);
    }
}

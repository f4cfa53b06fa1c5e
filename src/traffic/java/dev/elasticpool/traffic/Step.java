package dev.elasticpool.traffic;

/** What a handler does with its thread, in virtual time. */
public interface Step {
    void start(Runnable done);

    default Step then(Step next) {
        return done -> start(() -> next.start(done));
    }

    static Step block(Timeline time, long meanNanos) {
        return done -> time.after(time.about(meanNanos), done);
    }

    static Step exactly(Timeline time, long nanos) {
        return done -> time.after(nanos, done);
    }

    static Step sometimes(Timeline time, double probability, Step rare, Step usual) {
        return done -> (time.chance(probability) ? rare : usual).start(done);
    }

    /** Does {@code inside} if it starts in the given span of time, and {@code outside} if not. */
    static Step between(Timeline time, long from, long to, Step inside, Step outside) {
        return done -> (time.now() >= from && time.now() < to ? inside : outside).start(done);
    }
}

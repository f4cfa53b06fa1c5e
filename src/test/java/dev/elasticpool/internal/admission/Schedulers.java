package dev.elasticpool.internal.admission;

import java.util.ArrayList;
import java.util.List;

/** Helps tests drive a scheduler by hand. */
public final class Schedulers {
    private Schedulers() {}

    /** One with fair shares. */
    public static Scheduler fair(long now) {
        Scheduler scheduler = new Scheduler(now);
        scheduler.setFair(true, now);
        return scheduler;
    }

    public static List<Call> takeDecided(Scheduler scheduler) {
        List<Call> decided = new ArrayList<>();
        for (Call call = scheduler.takeDecided(); call != null; call = call.nextDecided) {
            decided.add(call);
        }
        return decided;
    }
}

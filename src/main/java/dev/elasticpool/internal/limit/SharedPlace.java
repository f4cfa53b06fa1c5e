package dev.elasticpool.internal.limit;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** An object that handlers are parked on, and the methods that were lately seen there. */
final class SharedPlace {
    /*
     * The users' calls that are parked at no such place are taken to hold it. A user that holds at least an equal share is
     * heavy. When the line puts a user's timeout at risk, each heavy one is limited to its calls that are not in the line, and
     * a few that are. So the queue moves out of the handlers and into the lanes, where it is fair and bounded. If a light user
     * still waits too long, the heaviest gives up one of its places.
     *
     * The cores are such a place too. Every method passes through it, so there only the calls that compute count as use.
     *
     * Handlers also park together for an event, and then holding others back frees nothing. Long polls all wait as long as
     * the first in line, and a batch leaves with it. So the first one's wait is not counted, unless the same few calls held
     * the place all that time.
     */

    /** The part of the tightest timeout that the line may add. With no queue, calls have nowhere else to wait. */
    private static final double DELAY = 0.1;

    private static final double DELAY_WITHOUT_QUEUE = 0.3;

    /** The same before anyone is limited, since a busy place often has a line; and if that {@link #mayPass may pass}. */
    private static final double DELAY_AT_FIRST = 0.2;

    private static final double DELAY_OF_PASSING = 0.5;

    /** A place that still has this share of its holders is as full as it was. */
    private static final double FULL = 0.6;

    private static final Look.Waiters NONE = new Look.Waiters();

    private static final class User {
        Look.Waiters waiters = NONE;
        long seenAt;

        /** How much of the place it has lately had. */
        double use;
    }

    private final int id;
    private final Map<MethodLimit, User> users = new LinkedHashMap<>();

    // Of the line, since it was last empty.
    private long formedAt;
    private int waiters;
    private double departures;
    private int holdersBefore;
    private boolean moves;
    private boolean blocked = true;
    private long firstWaitNanos;
    private long heldAt;

    /** How many calls have lately held it while there was a line, and how many did when a user was first limited. */
    private double busy;

    private double busyUncut;

    /** Whether a cut has shown that its waiters are not waiting for the holders. */
    private boolean isNoQueue;

    SharedPlace(int id) {
        this.id = id;
    }

    /** Returns whether it has any user left. */
    boolean see(Map<MethodLimit, Look.Waiters> waiting, long now) {
        waiting.forEach((method, own) -> {
            users.computeIfAbsent(method, key -> new User()).seenAt = now;
            method.seen.park(id, own.count, now);
        });
        // A method that is limited for this place still uses it, though it no longer waits here.
        users.entrySet()
                .removeIf(user -> now - user.getValue().seenAt > MethodLimits.MEMORY_NANOS
                        && !user.getKey().seen.isFor(id));
        users.forEach((method, user) -> {
            user.waiters = waiting.getOrDefault(method, NONE);
            user.use = id == Look.CORES
                    ? user.use + (user.waiters.computing - user.use) / SeenLimit.SMOOTHING
                    : method.seen.holds;
        });
        return !users.isEmpty();
    }

    /** For when every place has been seen. Returns whether its line is too long. */
    boolean judge(boolean hasQueue, long now) {
        Look.Waiters all = new Look.Waiters();
        users.values().forEach(user -> all.add(user.waiters));
        int holders = users.keySet().stream()
                .mapToInt(method -> method.seen.held(method, now))
                .sum();
        double share =
                users.values().stream().mapToDouble(user -> user.use).average().orElse(0);
        double part = hasQueue ? DELAY : DELAY_WITHOUT_QUEUE;
        double timeout = users.keySet().stream()
                .mapToDouble(method -> method.timeoutNanos)
                .min()
                .orElse(0);
        MethodLimit heaviest = Collections.max(
                        users.entrySet(), Comparator.comparingDouble(user -> user.getValue().use))
                .getKey();

        boolean unheld = followLine(all, holders, part * timeout, now);
        judgeCuts(all, holders);
        double allowed = timeout
                * (limitsAny() ? part : Math.max(part, mayPass(timeout, now) ? DELAY_OF_PASSING : DELAY_AT_FIRST));
        boolean tooLong = (double) (all.longestNanos - firstWaitNanos) > allowed && !isNoQueue && !unheld;
        int place = id;
        Reason reason = names -> (all.count == 1 ? "1 call waits " : all.count + " calls wait ") + names.apply(place);
        users.forEach((method, user) -> {
            if (all.stayed > 0) {
                method.seen.sawLine(id, now);
            }
            if (tooLong && user.waiters.count > 0) {
                method.queued(id, user.waiters.count, now);
            }
            if ((isNoQueue || unheld) && method.seen.isFor(id)) {
                method.seen.limit = MethodLimit.OPEN;
            } else if (user.use >= share) {
                if (tooLong && user.waiters.count > 1) {
                    method.seen.cut(method, id, user.waiters.count, reason, now);
                }
            } else if ((double) user.waiters.longestNanos > 2 * part * method.timeoutNanos) {
                heaviest.seen.yieldOne(heaviest, id, user.waiters.longestNanos, reason, now);
            }
        });
        return tooLong;
    }

    /** Whether, at the pace that the line has moved, a newcomer would get through it within this time. */
    private boolean mayPass(double timeoutNanos, long now) {
        return waiters * (double) (now - formedAt) < departures * timeoutNanos;
    }

    private boolean limitsAny() {
        return users.keySet().stream().anyMatch(method -> method.seen.isFor(id));
    }

    /** A pool with a line is full, however few are in the line. If holders fall away with the waiters, a cut is not free. */
    private void judgeCuts(Look.Waiters all, int holders) {
        if (all.stayed > 0) {
            busy += (holders - busy) / (busy == 0 ? 1 : SeenLimit.SMOOTHING);
            busyUncut = limitsAny() ? busyUncut : busy;
            isNoQueue |= busy < FULL * busyUncut;
        }
    }

    /** Returns whether handlers have been waiting for too long while nobody held the place. */
    private boolean followLine(Look.Waiters all, int holders, double allowedNanos, long now) {
        heldAt = holders > 0 || all.stayed == 0 ? now : heldAt;
        boolean unheld = (double) (now - heldAt) > allowedNanos;
        moves = all.stayed > 0 && (moves || all.stayed < waiters);
        blocked = all.stayed == 0 || (blocked && holders > 1 && (holders == holdersBefore || waiters == 0));
        holdersBefore = holders;
        departures += Math.max(0, waiters - all.stayed);
        if (all.stayed == 0) {
            formedAt = now;
            departures = 0;
            firstWaitNanos = 0;
        } else if (unheld || !(moves || blocked)) {
            firstWaitNanos = Math.max(firstWaitNanos, all.longestNanos);
        }
        waiters = all.count;
        return unheld;
    }
}

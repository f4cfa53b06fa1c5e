package dev.elasticpool.internal.limit;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** An object that handlers are parked on, and the methods that were lately seen there. */
final class SharedPlace {
    /*
     * The users' calls that are parked at no such place are taken to hold it. A user that holds at least an equal share is
     * heavy. When the line puts a user's timeout at risk, each heavy one is limited to its calls that are not in the line, and
     * a few that are. So the queue moves out of the handlers and into the lanes, where it is fair and bounded. If a light user
     * still waits too long, the heaviest gives up one of its places.
     *
     * The cores are such a place too. Every method passes through it, so there only the calls that compute count as use.
     */

    /** The part of a user's timeout that the line may add. With no queue, calls have nowhere else to wait. */
    private static final double DELAY = 0.1;

    private static final double DELAY_WITHOUT_QUEUE = 0.3;

    /** The same before anyone is limited, since a busy place often has a line; and if that {@link Line#mayPass may pass}. */
    private static final double DELAY_AT_FIRST = 0.2;

    private static final double DELAY_OF_PASSING = 0.5;

    /** A line has become short when so many looks in a row have not found it too long. */
    private static final int SHORT_LOOKS = 5;

    private final int id;
    private final Map<MethodLimit, PlaceUser> users = new LinkedHashMap<>();
    private final Line line;
    private final Order order = new Order();

    /** The last look at which a cut had yet to take effect. The heaviest does not yield for a wait that began before it. */
    private long unsettledAt;

    /** How many looks in a row have not found the line too long. */
    private long shortLooks;

    SharedPlace(int id, long now) {
        this.id = id;
        line = new Line(now);
        unsettledAt = now;
    }

    /** Returns whether it has any user left. */
    boolean see(Map<MethodLimit, Look.Waiters> waiting, long now) {
        waiting.forEach((method, own) -> {
            users.computeIfAbsent(method, PlaceUser::new).seenAt = now;
            method.seen.park(id, own.count, now);
        });
        // A method that is limited for this place still uses it, though it no longer waits here.
        users.values().removeIf(user -> now - user.seenAt > MethodLimits.MEMORY_NANOS && !user.method.seen.isFor(id));
        users.forEach((method, user) -> {
            user.waiters = waiting.getOrDefault(method, PlaceUser.NONE);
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
        boolean limited = users.keySet().stream().anyMatch(method -> method.seen.isFor(id));
        order.follow(all, now);
        if (all.stayed > 0 && id != Look.CORES) {
            judgeCuts(limited, now);
        }
        double part = hasQueue ? DELAY : DELAY_WITHOUT_QUEUE;
        double timeout = users.keySet().stream()
                .mapToDouble(method -> method.timeoutNanos)
                .min()
                .orElse(0);
        int held = users.values().stream()
                .filter(user -> !user.isFreed())
                .mapToInt(user -> user.method.seen.held(user.method, now))
                .sum();
        line.follow(all, held, part * timeout, now);
        boolean tooLong =
                !line.isUnheld() && users.values().stream().anyMatch(user -> endangers(user, all, limited, part, now));
        shortLooks = tooLong ? 0 : shortLooks + 1;
        moveLimits(all, tooLong, part, now);
        return tooLong;
    }

    private void moveLimits(Look.Waiters all, boolean tooLong, double part, long now) {
        int place = id;
        Reason reason = names -> (all.count == 1 ? "1 call waits " : all.count + " calls wait ") + names.apply(place);
        double share = holders().mapToDouble(user -> user.use).average().orElse(0);
        MethodLimit heaviest = holders()
                .max(Comparator.comparingDouble(user -> user.use))
                .map(user -> user.method)
                .orElse(null);
        if (users.keySet().stream().anyMatch(method -> method != heaviest && isOverLimit(method))) {
            unsettledAt = now;
        }
        users.forEach((method, user) -> {
            long waited = user.waiters.longestNanos;
            if (all.stayed > 0) {
                method.seen.sawLine(id, now);
            }
            if (tooLong && user.waiters.count > 0) {
                method.queued(id, user.waiters.count, user.isFreed(), now);
            } else if (!tooLong && user.worksElsewhere) {
                method.seen.raiseByOne(method, id);
            }
            if ((line.isUnheld() || user.isFreed()) && method.seen.isFor(id)) {
                method.seen.limit = MethodLimit.OPEN;
            } else if (user.isDoubted() || (user.isHolder() && user.use >= share)) {
                if (tooLong && user.waiters.count > 1) {
                    method.seen.cut(method, id, user.waiters.count, reason, now);
                }
            } else if (heaviest != null
                    && (double) waited > 2 * part * method.timeoutNanos
                    && waited < now - unsettledAt) {
                heaviest.seen.yieldOne(heaviest, id, waited, reason, now);
            }
        });
    }

    /**
     * The cores are shared, not taken in turn. So a short call does not wait for as long as a long one, and a burst shows no
     * pace until all of it ends at once. But no handler computes for an event, so little of the first one's wait is excused.
     */
    private boolean endangers(PlaceUser user, Look.Waiters all, boolean limited, double part, long now) {
        boolean shared = id == Look.CORES;
        double timeout = user.method.timeoutNanos;
        double atFirst = shared || line.mayPass(timeout, now) ? DELAY_OF_PASSING : DELAY_AT_FIRST;
        long waited = (shared ? user.waiters : all).longestNanos;
        double delay = Math.max((double) line.delayNanos(waited), shared ? (double) waited - part * timeout : 0);
        return delay > timeout * (limited ? part : Math.max(part, atFirst));
    }

    private boolean isOverLimit(MethodLimit method) {
        return method.seen.isFor(id) && method.inFlight > Math.max(method.floor, method.seen.limit);
    }

    private Stream<PlaceUser> holders() {
        return users.values().stream().filter(PlaceUser::isHolder);
    }

    /** One user may lose holders to another, so only a loss to the place as a whole puts anyone in doubt. */
    private void judgeCuts(boolean limited, long now) {
        boolean draining = users.keySet().stream().anyMatch(this::isOverLimit);
        users.values().forEach(user -> user.sawLine(limited, draining, shortLooks >= SHORT_LOOKS, now));
        if (holders().mapToDouble(PlaceUser::spareHolders).sum() < 0) {
            holders().forEach(user -> user.answerForLoss(id, order.isInTurn(), now));
        }
    }
}

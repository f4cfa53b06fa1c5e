package dev.elasticpool.internal.admission;

import org.jspecify.annotations.Nullable;

/** Says which waiting lane is served next, and who gives way in a full room. Each value of {@code fair-share} has one. */
interface Policy {
    /** Follows each change to a lane's calls: one has begun to wait, has left the room, has started or has ended. */
    void changed(Lane lane, long now);

    /** Forgets a lane, since another policy takes over. */
    void forget(Lane lane);

    /** Whether a newcomer may take one of the {@code free} threads, of which there is at least one. */
    boolean mayStart(Call call, int free, int threads, long now);

    /** The lane whose oldest call is to take one of the {@code free} threads, if any may. */
    @Nullable
    Lane next(int free, int threads, long now);

    /** Whether a newcomer that cannot start would get its turn soon enough. */
    boolean mayWait(Call call, long now);

    void started(Call call, long now);

    /** Follows the end of a call's time on its thread. */
    void released(Call call, long now);

    /** The waiting call that gives way to a newcomer in a full room, or null if the newcomer is the one to. */
    @Nullable
    Call victimFor(Call newcomer);

    /** Whether the room that is left is kept for others. */
    boolean keepsRoomFrom(Call newcomer);
}

package dev.elasticpool.internal.gate;

import dev.elasticpool.internal.admission.Call;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.Refusal;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Internal. A call at the {@link Gate}, with what the gate needs to carry on with it after a wait. */
public abstract class Ticket extends Call implements Runnable {
    /** Set for a call that waits on its own thread, and opened when it has its outcome. */
    @Nullable
    CountDownLatch decided;

    /** For a call that opens a stream, the transport's task that will bring its messages. */
    @Nullable
    Runnable stream;

    private @Nullable Refusal refusal;

    protected Ticket(MethodShare method, String callerName, Priority priority, long arrivedAt) {
        super(method, callerName, priority, arrivedAt);
        bytes = NOT_WEIGHED;
    }

    /** The pool's figures when it refused this call. */
    public final Refusal refusal() {
        return Objects.requireNonNull(refusal);
    }

    final void refuseFor(Refusal refusal) {
        this.refusal = refusal;
    }

    /**
     * Called on the call's first thread if it may have to wait. It must set {@link #bytes}.
     *
     * @return whether another thread can carry on with the call, by {@link #run}. If not, this one waits with it.
     */
    protected abstract boolean prepareToWait();

    /** Acts on the {@link #state} of a call that has waited. A handler that runs has a slot until it is released. */
    @Override
    public abstract void run();

    /** Called in place of {@link #run} when the pool has been stopped, and after one that threw. */
    protected abstract void abandon();

    /** Whether its caller is known to have gone, so that it may be dropped. It must be quick. */
    protected boolean isCancelled() {
        return false;
    }

    /** Whether it opens a stream. The transport's task then goes on to run the stream's messages, now and later. */
    protected boolean opensStream() {
        return false;
    }
}

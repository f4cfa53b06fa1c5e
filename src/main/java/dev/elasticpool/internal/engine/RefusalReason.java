package dev.elasticpool.internal.engine;

/** Internal. Why a pool did not take a task. */
public enum RefusalReason {
    FULL("every thread is busy and the queue is full"),
    NO_SHARE("its caller and method have their share of the threads, and the queue has no room for it"),
    TOO_SLOW("the calls ahead of it would keep it waiting for too long"),
    HEAP_SHORT("every thread is busy and the heap is too full to queue more"),
    NO_THREAD("no new thread could be started"),
    SHUT_DOWN("the pool has been shut down");

    private final String explanation;

    RefusalReason(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }
}

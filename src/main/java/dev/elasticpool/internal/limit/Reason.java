package dev.elasticpool.internal.limit;

import java.util.function.IntFunction;

/** Internal. Why a method has its limit. It is put into words only for someone who asks. */
public interface Reason {
    Reason OPEN = places -> "its calls queue for nothing";

    /** {@code places} completes "12 calls wait ..." for an object, given its identity hash code. */
    String words(IntFunction<String> places);
}

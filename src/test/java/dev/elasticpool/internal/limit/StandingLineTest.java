package dev.elasticpool.internal.limit;

import static dev.elasticpool.traffic.Timeline.MS;
import static dev.elasticpool.traffic.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Ten handlers wait at a place and none leaves, while more and more calls are busy with something else. */
class StandingLineTest {
    private static final int SOME_OBJECT = 7;

    private static int limitAfter(long nanos, int place) {
        MethodLimits limits = new MethodLimits();
        MethodLimit method = new MethodLimit("m", 0);
        for (int call = 0; call < 12; call++) {
            limits.started(method, SECOND, true, 0);
        }
        for (long now = 0; now <= nanos; now += MethodLimits.LOOK_NANOS) {
            limits.started(method, SECOND, true, now);
            Look look = new Look();
            for (int waiter = 0; waiter < 10; waiter++) {
                look.add(method, place, now);
            }
            limits.update(look, 1, true, now);
        }
        return method.limit();
    }

    @Test
    void atAnObjectTheyMayWaitForAnEvent() {
        assertThat(limitAfter(700 * MS, SOME_OBJECT)).isEqualTo(MethodLimit.OPEN);
    }

    @Test
    void atTheCoresTheyQueue() {
        assertThat(limitAfter(500 * MS, Look.CORES)).isEqualTo(MethodLimit.OPEN);
        assertThat(limitAfter(700 * MS, Look.CORES)).isLessThan(MethodLimit.OPEN);
    }
}

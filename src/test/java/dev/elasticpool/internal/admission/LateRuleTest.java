package dev.elasticpool.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Sixteen threads, calls of 80 ms and a timeout of 500 ms. */
class LateRuleTest {
    private static final long MS = 1_000_000;

    private final LateRule rule = new LateRule();

    private boolean isShed(long nowMillis, long waitedMillis, int waiting) {
        rule.served(80 * MS);
        rule.started(nowMillis * MS, waitedMillis * MS, waiting);
        return rule.isLate(nowMillis * MS, waitedMillis * MS, 500 * MS, 80 * MS, waiting, 16);
    }

    @Test
    void everyBurstThatFitsIsServedWhole() {
        for (long burstAt = 0; burstAt < 5000; burstAt += 1000) {
            for (int call = 0; call < 96; call++) {
                long waited = call / 16 * 80;
                assertThat(isShed(burstAt + waited, waited, 95 - call)).isFalse();
            }
        }
    }

    @Test
    void aLargerBurstLosesOnlyTheCallsThatWouldBeLate() {
        assertThat(isShed(0, 0, 500)).isFalse();
        assertThat(isShed(400, 400, 400)).isFalse();
        assertThat(isShed(430, 430, 399)).isTrue();
    }

    @Test
    void aStandingQueueThatFitsIsLeftAlone() {
        for (long now = 240; now < 10_000; now += 5) {
            assertThat(isShed(now, 240, 48)).isFalse();
        }
    }

    @Test
    void aStandingQueueThatIsTooLongGivesUpItsOldestCalls() {
        assertThat(isShed(10, 10, 2)).isFalse();
        assertThat(isShed(490, 245, 98)).isFalse();
        assertThat(isShed(510, 255, 102)).isTrue();
        assertThat(isShed(511, 99, 102)).as("under a fifth of the timeout").isFalse();
    }

    @Test
    void theLeastRunTimeFallsAtOnceAndRisesSlowly() {
        assertThat(LeastRun.next(80 * MS, 10 * MS)).isEqualTo(10 * MS);
        assertThat(LeastRun.next(80 * MS, 240 * MS)).isEqualTo(90 * MS);
    }

    @Test
    void aQueueThatDrainedStartsAfresh() {
        isShed(10, 10, 2);
        isShed(600, 50, 0);
        assertThat(isShed(2000, 150, 102)).isFalse();
    }
}

package dev.elasticpool.internal.admission;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.elasticpool.internal.stats.CallFigures;
import dev.elasticpool.internal.stats.Outcome;
import org.junit.jupiter.api.Test;

/** The figures of a real scheduler's lanes, on a clock that the test moves. */
class CallFiguresTest {

    private long now = -SECONDS.toNanos(7);
    private final MethodShare method = new MethodShare("Service.method", new Cap(), now);
    private final Scheduler scheduler = Schedulers.fair(now);

    private Call offer(long timeoutMillis) {
        Call call = new Call(method, "shop", Priority.NORMAL, now);
        call.timeoutNanos = MILLISECONDS.toNanos(timeoutMillis);
        call.sheddable = timeoutMillis > 0;
        scheduler.admit(call, now);
        return call;
    }

    private CallFigures figures() {
        return scheduler.figures(now).get(0).figures;
    }

    @Test
    void ratesAndPercentilesCoverTheRecentPastAndTotalsStay() {
        scheduler.setBounds(1, 1, Long.MAX_VALUE);
        for (int i = 0; i < 1230; i++) {
            Call call = offer(0);
            now += MILLISECONDS.toNanos(i < 100 ? 1 : 20);
            scheduler.release(call, false, now);
        }
        assertThat(figures().perSecond.of(Outcome.SERVED)).isCloseTo(50, withinPercentage(2));
        assertThat(figures().perSecond.runs().percentile(1)).isCloseTo(MILLISECONDS.toNanos(20), withinPercentage(13));

        now += SECONDS.toNanos(10);
        assertThat(figures().isActive()).isFalse();
        assertThat(figures().perSecond.runs().percentile(99)).isZero();
        assertThat(figures().sinceStart.of(Outcome.SERVED)).isEqualTo(1230);
    }

    @Test
    void aStallShowsInAgesAndInCallsTurnedAway() {
        scheduler.setBounds(1, 1, Long.MAX_VALUE);
        offer(0);
        now += SECONDS.toNanos(30);
        offer(1000);
        offer(1000);
        now += MILLISECONDS.toNanos(100);
        assertThat(figures().oldestRunningNanos).isEqualTo(MILLISECONDS.toNanos(30_100));
        assertThat(figures().oldestWaitingNanos).isEqualTo(MILLISECONDS.toNanos(100));
        assertThat(figures().sinceStart.of(Outcome.REFUSED)).isEqualTo(1);

        now += MILLISECONDS.toNanos(900);
        scheduler.tick(now);
        assertThat(figures().sinceStart.of(Outcome.SHED)).isEqualTo(1);
        assertThat(figures().perSecond.of(Outcome.SHED)).isPositive();
        assertThat(figures().perSecond.waits().percentile(50)).isCloseTo(SECONDS.toNanos(1), withinPercentage(13));
    }
}

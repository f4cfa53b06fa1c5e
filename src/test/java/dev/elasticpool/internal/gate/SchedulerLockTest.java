package dev.elasticpool.internal.gate;

import static dev.elasticpool.fixture.Calls.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.fixture.Calls;
import dev.elasticpool.internal.limit.Look;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SchedulerLockTest {
    private final SchedulerLock lock = new SchedulerLock();
    private int count;

    @Test
    void oneThreadHoldsItAtATimeAlsoWhenHoldersLoseTheirCore() throws Exception {
        var threads = Calls.start(16, thread -> {
            for (int i = 0; i < 2000; i++) {
                lock.lock();
                int before = count;
                if (i % 100 == 0) {
                    Thread.yield();
                }
                count = before + 1;
                lock.unlock();
            }
            return "";
        });
        for (var thread : threads) {
            thread.get(60, SECONDS);
        }
        assertThat(count).isEqualTo(16 * 2000);
    }

    @Test
    void anInterruptedWaiterSleepsInNoLineAndKeepsItsFlag() throws Exception {
        FutureTask<Boolean> interrupted = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            lock.unlock();
            return Thread.interrupted();
        });
        Thread waiter = new Thread(interrupted);
        lock.lock();
        waiter.start();
        eventually().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        assertThat(Lookout.placeOf(waiter)).isIn(Look.NOWHERE, Look.CORES);
        assertThat(interrupted).isNotDone();

        lock.unlock();
        assertThat(interrupted.get(60, SECONDS)).isTrue();
    }
}

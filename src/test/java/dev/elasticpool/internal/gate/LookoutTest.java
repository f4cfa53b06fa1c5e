package dev.elasticpool.internal.gate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.limit.Queueing;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class LookoutTest {
    private static final long TIMEOUT = MILLISECONDS.toNanos(100);

    /** Such a worker is parked on a pause of ours, which is no resource of the application's. */
    @Test
    void virtualWorkersThatGiveWayAreSeenToWaitForACore() throws InterruptedException {
        Observer observer = new Observer("lookout", (what, failure) -> {});
        MethodShare method = new MethodShare("m", new Cap(), System.nanoTime());
        Thread handlers = new Thread(() -> {
            for (int call = 0; call < 7; call++) {
                observer.enter(method, "app", TIMEOUT, TIMEOUT).givesWay = call >= 2;
            }
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException over) {
                observer.threads.forEach(task -> observer.leave(task, false));
            }
        });
        handlers.start();
        try {
            Queueing line = await().atMost(Duration.ofMinutes(1)).until(method.limit::queueing, Objects::nonNull);

            assertThat(observer.lookout.names.of(line.place)).isEqualTo("for a core");
            assertThat(line.waiting).isEqualTo(5);
        } finally {
            handlers.interrupt();
            handlers.join();
        }
    }
}

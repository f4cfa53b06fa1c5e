package dev.elasticpool.internal.gate;

import static dev.elasticpool.internal.pool.Rig.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.admission.Cap;
import dev.elasticpool.internal.admission.MethodShare;
import dev.elasticpool.internal.admission.Priority;
import dev.elasticpool.internal.engine.PoolKind;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.internal.pool.Rig;
import dev.elasticpool.internal.pool.Stage;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A full heap, or a rule that throws, costs no slot and no call. */
class GateFaultsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Stage stage = rig.stage;

    /** The test's thread stands for the workers, so that all that a release allocates is its own. */
    @ParameterizedTest(name = "fair-share={0}")
    @ValueSource(booleans = {false, true})
    void aSlotIsGivenBackAndPassedOnWithoutAllocating(boolean fair) {
        Pool pool = Pool.behind(rig.real(PoolKind.EAGER, 1, 1000));
        Gate gate = pool.openGate(Probe.TRANSPORT);
        gate.setFair(fair);
        List<MethodShare> methods = Stream.generate(() -> new MethodShare("m", new Cap(), 0))
                .limit(50)
                .toList();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The JVM allocates on this thread too, once each, as it loads a class or asks for a method to be compiled.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 10; round++) {
            CurrentTask task = new CurrentTask(false);
            for (int i = 0; i < 500; i++) {
                Probe call = new Probe(pool, methods.get(i % methods.size()), "app" + i % 7, Priority.NORMAL, NOTHING);
                gate.admit(call, i == 0 ? task : new CurrentTask(false));
            }
            int releases = 0;
            long before = threads.getCurrentThreadAllocatedBytes();
            for (; task.slot != null; releases++) {
                gate.release(task, false);
                task.slot = task.next;
                task.next = null;
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(releases).isEqualTo(500);
        }
        assertThat(least).isZero();
    }

    @Test
    void callsExpireThoughTheSizingRuleThrowsAndThatIsLoggedOnce() throws Exception {
        ElasticExecutor executor = rig.staged(PoolKind.ADAPTIVE_CORE, 1, 10);
        Pool pool = Pool.behind(executor);
        pool.openGate(Probe.TRANSPORT);
        Field sizer = Pool.class.getDeclaredField("sizer");
        sizer.setAccessible(true);
        Field rule = sizer.getType().getDeclaredField("rule");
        rule.setAccessible(true);
        rule.set(sizer.get(pool), null);
        rig.occupy(executor, 1);
        Probe call = new Probe(pool, new MethodShare("m", new Cap(), 0), "app", Priority.NORMAL, NOTHING)
                .timeout(MILLISECONDS.toNanos(500))
                .send();

        for (int i = 0; i < 46; i++) {
            stage.advance(Duration.ofMillis(10));
        }

        assertThat(call.outcome).isEqualTo(Probe.End.SHED);
        assertThat(rig.failures)
                .singleElement()
                .matches(failure -> failure.message().endsWith("could not size itself"));
    }
}

package dev.elasticpool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.EagerThreadPool;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.junit.jupiter.api.Test;

class PoolBeanTest {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    private List<Object> limits() throws Exception {
        List<Object> limits = new ArrayList<>();
        for (ObjectName name : server.queryNames(new ObjectName("dev.elasticpool:name=consumer,*"), null)) {
            limits.add(server.getAttribute(name, "Limit"));
        }
        return limits;
    }

    private static void end(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        assertThat(pool.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void poolsWithOneIdEachHaveAnMBeanUntilTheyEnd() throws Exception {
        FrameworkModel framework = new FrameworkModel();
        try {
            URL url = URL.valueOf("dubbo://127.0.0.1:20880/service?side=consumer")
                    .setScopeModel(framework.newApplication());
            ExecutorService first =
                    (ExecutorService) new EagerThreadPool().getExecutor(url.addParameter("threads", 71));
            ExecutorService second =
                    (ExecutorService) new EagerThreadPool().getExecutor(url.addParameter("threads", 72));
            assertThat(limits()).contains(71, 72);
            end(first);
            assertThat(limits()).contains(72).doesNotContain(71);
            end(second);
            assertThat(limits()).doesNotContain(72);
        } finally {
            framework.destroy();
        }
    }
}

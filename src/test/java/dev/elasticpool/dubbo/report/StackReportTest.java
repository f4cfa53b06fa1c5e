package dev.elasticpool.dubbo.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StackReportTest {
    private static StackTraceElement frame(String type, String method) {
        return new StackTraceElement(type, method, null, -1);
    }

    @Test
    void theApplicationsOwnFrameIsFoundBelowALibraryThatIsNotKnown() {
        StackReport.Group group = new StackReport.Group(
                "com.shop.api.Orders.report",
                List.of(
                        frame("java.net.Socket", "read"),
                        frame("net.driver.Connection", "report"),
                        frame("com.shop.store.OrderTable", "scan"),
                        frame("org.springframework.aop.Advice", "proceed"),
                        frame("com.shop.web.OrdersImpl", "report"),
                        frame("org.apache.dubbo.rpc.Invoker", "invoke")),
                List.of("worker"));

        assertThat(group.ownMethod).isEqualTo("com.shop.store.OrderTable.scan");
        assertThat(group.method).isEqualTo("net.driver.Connection.report");
    }
}

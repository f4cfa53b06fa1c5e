package dev.elasticpool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.elasticpool.fixture.Calls;
import dev.elasticpool.fixture.Cluster;
import dev.elasticpool.fixture.LogCapture;
import dev.elasticpool.fixture.Provider;
import dev.elasticpool.fixture.Qos;
import dev.elasticpool.fixture.Work;
import dev.elasticpool.internal.Release;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.qos.api.QosConfiguration;
import org.apache.dubbo.qos.server.handler.HttpProcessHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code threadpool} command, through a real QoS port. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandIT {
    private final Cluster cluster = new Cluster();
    private final Qos qos = new Qos();
    private Provider provider;
    private Work work;

    @BeforeAll
    void start() {
        provider = cluster.provider("dubbo", "adaptive-core")
                .sized(3, 10)
                .parameter("fair-share", "false")
                .application(qos::enable)
                .start();
        work = cluster.consumer();
    }

    @AfterEach
    void reset() throws Exception {
        assertThat(qos.http("/threadpool?a=reset&a=" + provider.port()).statusCode())
                .isEqualTo(200);
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(3);
    }

    @AfterAll
    void stop() throws Exception {
        cluster.close();
    }

    private JSONObject firstPool(String path) throws Exception {
        return JSON.parseObject(qos.http(path).body()).getJSONArray("pools").getJSONObject(0);
    }

    @Test
    void showsFiguresAndStacksAsJsonAndAsText() throws Exception {
        work.pause(50);
        List<CompletableFuture<String>> calls = Calls.start(5, i -> work.hold("held"));
        provider.work().awaitHeld(3);
        Calls.eventually().until(() -> provider.pool().getQueue().size() == 2);

        JSONObject pool = firstPool("/threadpool");
        assertThat(pool)
                .containsEntry("pool", String.valueOf(provider.port()))
                .containsEntry("kind", "adaptive-core")
                .containsEntry("version", Release.VERSION)
                .containsEntry("threads", 3)
                .containsEntry("running", 3)
                .containsEntry("queued", 2)
                .containsEntry("refused", 0)
                .containsEntry("shed", 0)
                .containsEntry("limit", 3);
        assertThat(pool.getString("limitReason")).isNotBlank();
        assertThat(pool.getJSONObject("settings")).containsEntry("queues", "10");
        assertThat(pool.getJSONObject("runTimeMs").getDouble("p99")).isGreaterThan(45);
        assertThat(pool.getJSONObject("queueWaitMs").getDouble("p50")).isPositive();
        assertThat(qos.telnet("threadpool"))
                .containsPattern("\\| queued +\\| 2 +\\|")
                .containsPattern("\\| version +\\| " + Release.VERSION + " +\\|")
                .contains("threads=3, corethreads=0, queues=10");

        Calls.eventually()
                .untilAsserted(() -> assertThat(firstPool("/threadpool/stacks")
                                .getJSONArray("stacks")
                                .getJSONObject(0))
                        .containsEntry("count", 3)
                        .containsEntry("method", "dev.elasticpool.fixture.GatedWork.hold"));
        assertThat(qos.telnet("threadpool stacks " + provider.port()))
                .contains("3 of 3 busy workers", "GatedWork.hold");
        provider.work().release();
        assertThat(Calls.answers(calls)).hasSize(5);
    }

    @Test
    void changesSettingsAsPeopleTypeThem() throws Exception {
        try (LogCapture log = new LogCapture()) {
            assertThat(qos.telnet("threadpool  SET " + provider.port() + "  Threads = 12 cores=2 shed-late=FALSE"))
                    .contains("threads 3 -> 12, corethreads 0 -> 2, shed-late true -> false");
            assertThat(log.awaitLine("changed by the threadpool command")).contains("threads 3 -> 12");
        }
        assertThat(qos.http("/threadpool?args=set&args=" + provider.port() + "&args=threads%3D15")
                        .body())
                .isEqualTo("{\"changed\":[\"threads 12 -> 15\"]}");
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(15);
    }

    @Test
    void aRequestThatComesAfterTheTelnetGreetingIsAnswered() throws Exception {
        assertThat(qos.lateHttp("/threadpool?args=set+" + provider.port() + "+threads%3D15"))
                .isEqualTo(new Qos.Reply(200, "{\"changed\":[\"threads 3 -> 15\"]}"));
    }

    @ParameterizedTest
    @CsvSource({
        "grow, Wrong arguments: grow",
        "set PORT, Wrong arguments",
        "set 1 threads=9, No pool is called 1",
        "set PORT threads, Not KEY=VALUE",
        "set PORT threads=9 threads=8, given twice",
        "set PORT threads=9 thread=8, one of the keys",
        "set PORT threads=9 queues=lots, queues=lots",
        "set PORT threads=9 shed-late=maybe, shed-late=maybe",
        "set PORT threads=9 corethreads=10, 0 to threads (9)"
    })
    void wrongArgumentsGetTheUsageAndChangeNothing(String arguments, String problem) throws Exception {
        String typed = arguments.replace("PORT", String.valueOf(provider.port()));
        Qos.Reply reply = qos.http("/threadpool?args=" + typed.replace(" ", "+").replace("=", "%3D"));
        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(JSON.parseObject(reply.body()).getString("error")).contains(problem);
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(3);
    }

    @Test
    void telnetGetsTheUsageWithWhatWasTypedEscaped() throws Exception {
        assertThat(qos.telnet("threadpool \u001b[2Jx"))
                .contains("Usage:", "[2Jx")
                .doesNotContain("\u001b[2J");
    }

    /** Feeds Dubbo's own HTTP handler in memory, since a remote address cannot be had on loopback. */
    @ParameterizedTest
    @CsvSource({"PUBLIC, '', 403", "NONE, '', 403", "PUBLIC, 198.51.100.7, 200", "NONE, 198.51.100.7, 200"})
    void onlyWhitelistedRemoteCallersAreServed(String anonymousLevel, String whitelist, int status) {
        QosConfiguration configuration = QosConfiguration.builder()
                .acceptForeignIp(true)
                .anonymousAccessPermissionLevel(anonymousLevel)
                .acceptForeignIpWhitelist(whitelist)
                .build();
        for (String arguments : List.of("", "/stacks", "?a=set&a=" + provider.port() + "&a=threads%3D4")) {
            EmbeddedChannel channel =
                    new EmbeddedChannel(new HttpProcessHandler(provider.model().getFrameworkModel(), configuration)) {
                        @Override
                        protected SocketAddress remoteAddress0() {
                            return new InetSocketAddress("198.51.100.7", 40000);
                        }
                    };
            channel.writeInbound(
                    new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/threadpool" + arguments));
            assertThat(channel.<FullHttpResponse>readOutbound().status().code()).isEqualTo(status);
        }
        assertThat(provider.pool().getMaximumPoolSize()).isEqualTo(status == 200 ? 4 : 3);
    }
}

package dev.elasticpool.compat.boot;

import dev.elasticpool.compat.apps.Probe;
import dev.elasticpool.compat.apps.ProbeService;
import dev.elasticpool.executor.ElasticExecutor;
import java.util.concurrent.Executor;
import org.apache.dubbo.config.annotation.DubboService;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** A second service, which runs on a pool of its own. */
@Configuration(proxyBeanMethods = false)
@Profile("own-pool")
class OwnPool {
    @Bean(defaultCandidate = false)
    ElasticExecutor reportsPool() {
        return ElasticExecutor.eager().name("reports").threads(8).queues(50).build();
    }

    @Bean
    @DubboService(group = "reports", executor = "reportsPool")
    Probe reports() {
        return new ProbeService();
    }

    /** Shows which executor the rest of the application is given. */
    @Bean
    ApplicationRunner nameTheDefaultExecutor(Executor executor) {
        return arguments ->
                System.out.println("Default executor: " + executor.getClass().getSimpleName());
    }
}

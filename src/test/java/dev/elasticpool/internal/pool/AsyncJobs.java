package dev.elasticpool.internal.pool;

import dev.elasticpool.executor.ElasticExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableAsync;

/** The manual's recipe for Spring. */
@Configuration(proxyBeanMethods = false)
@EnableAsync
class AsyncJobs {
    @Bean
    ElasticExecutor taskExecutor() {
        return ElasticExecutor.eager().name("jobs").threads(4).queues(1000).build();
    }

    @EventListener
    void finishJobs(ContextClosedEvent event) throws InterruptedException {
        if (event.getApplicationContext().containsLocalBean("taskExecutor")) { // Not a child context's event.
            ElasticExecutor pool = event.getApplicationContext().getBean("taskExecutor", ElasticExecutor.class);
            pool.shutdown();
            pool.awaitTermination(30, TimeUnit.SECONDS);
        }
    }
}

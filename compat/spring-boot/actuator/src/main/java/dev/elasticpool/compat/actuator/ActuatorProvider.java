package dev.elasticpool.compat.actuator;

import dev.elasticpool.compat.apps.Lifetime;
import dev.elasticpool.compat.apps.Probe;
import dev.elasticpool.compat.apps.ProbeService;
import java.io.IOException;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** A Spring Boot provider whose metrics Actuator serves. */
@SpringBootApplication
@EnableDubbo
public class ActuatorProvider {
    public static void main(String[] args) throws IOException {
        Lifetime.haltOnFailure();
        SpringApplication.run(ActuatorProvider.class, args);
        Lifetime.serve();
    }

    @Bean
    @DubboService
    Probe probe() {
        return new ProbeService();
    }

    /** Ends a stall from outside the pool, which has no thread left for a call. */
    @Bean
    RouterFunction<ServerResponse> release(Probe probe) {
        return RouterFunctions.route()
                .POST("/release", request -> ServerResponse.ok().body(probe.release()))
                .build();
    }
}

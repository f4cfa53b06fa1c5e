package dev.elasticpool.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.executor.ElasticExecutor;
import dev.elasticpool.internal.pool.Stage.Gate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.annotation.Async;

/** The manual's recipe finishes the {@code @Async} jobs that are queued when Spring's context closes. */
class SpringAsyncTest {
    @AutoClose
    private final Rig rig = new Rig();

    static class Jobs implements Executor {
        @Async
        @Override
        public void execute(Runnable job) {
            job.run();
        }
    }

    @Test
    void closingTheContextWaitsForQueuedJobs() throws Exception {
        var context = new AnnotationConfigApplicationContext();
        context.register(AsyncJobs.class);
        context.registerBean("jobs", Jobs.class, Jobs::new);
        context.refresh();
        ElasticExecutor pool = rig.own(context.getBean(ElasticExecutor.class));
        Executor jobs = context.getBean("jobs", Executor.class);
        Gate running = rig.occupy(jobs, 4);
        Rig.submitMany(jobs, 10, Rig.NOTHING);
        assertThat(pool.getQueue().size()).isEqualTo(10);

        var child = new AnnotationConfigApplicationContext();
        child.setParent(context);
        child.refresh();
        child.close();
        assertThat(pool.isShutdown()).isFalse();

        CompletableFuture<Thread> closer = new CompletableFuture<>();
        Future<Long> doneAtClose = rig.inBackground(() -> {
            closer.complete(Thread.currentThread());
            context.close();
            return pool.getCompletedTaskCount();
        });
        Rig.eventually(() -> assertThat(closer.join().getState()).isEqualTo(Thread.State.TIMED_WAITING));
        running.open();
        assertThat(Rig.resultOf(doneAtClose)).isEqualTo(14);
    }

    @Test
    void theManualShowsThisVeryRecipe() throws Exception {
        String source = Files.readString(Path.of("src/test/java/dev/elasticpool/internal/pool/AsyncJobs.java"));
        assertThat(Files.readString(Path.of("docs/reference/java.md")))
                .contains(source.substring(source.indexOf("@Configuration")));
    }
}

package dev.elasticpool.demo.consumer;

import dev.elasticpool.demo.api.PoolWatch;
import dev.elasticpool.demo.api.WorkService;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sends a quick method's calls beside a slow one's, and prints each second's rows once its calls have ended. */
final class Mix {
    private static final String QUICK = "quick";
    private static final String SLOW = "slow";

    private Mix() {}

    /** Returns a line of the summary for each method. */
    static List<String> run(String pool, WorkService service, PoolWatch watch) {
        Driver quick = new Driver(Load.QUICK, service::work, Optional.of(watch));
        // Reading the pool's peaks resets them, so only one driver does.
        Driver slow = new Driver(Load.SLOW, service::report, Optional.empty());
        Optional<Operator> operator =
                Optional.ofNullable(Integer.getInteger("demo.qos")).map(Operator::new);
        operator.ifPresent(Operator::look); // The first look loads classes, which would cost the load CPU.
        quick.warmUp();
        System.out.printf(
                "A quick call takes %d ms and may take %d ms. A slow call takes %d ms and may take %d ms.%n",
                Load.QUICK.workMillis, Load.QUICK.timeoutMillis, Load.SLOW.workMillis, Load.SLOW.timeoutMillis);
        System.out.println(Tables.METHOD_HEADER);

        Printer printer = new Printer();
        Optional<CompletableFuture<String>> seen = operator.map(Operator::lookLater);
        CompletableFuture<List<Second>> slowSeconds =
                CompletableFuture.supplyAsync(() -> slow.run(printer::slow), task -> new Thread(task).start());
        List<Second> quickSeconds = quick.run(printer::quick);
        List<Second> slowDone = slowSeconds.join();
        seen.ifPresent(text -> System.out.print(text.join()));
        return List.of(
                Tables.summary(pool + " " + QUICK, Load.QUICK.peak, quickSeconds),
                Tables.summary(pool + " " + SLOW, Load.SLOW.peak, slowDone));
    }

    /** Holds back each method's rows until the other's for that second have come. */
    private static final class Printer {
        private final List<Second> quick = new ArrayList<>();
        private final List<Second> slow = new ArrayList<>();

        synchronized void quick(Second second) {
            quick.add(second);
            printPair();
        }

        synchronized void slow(Second second) {
            slow.add(second);
            printPair();
        }

        private void printPair() {
            if (!quick.isEmpty() && !slow.isEmpty()) {
                System.out.println(Tables.methodRow(QUICK, quick.remove(0)));
                Second second = slow.remove(0);
                if (!second.calls().all().isEmpty()) {
                    System.out.println(Tables.methodRow(SLOW, second));
                }
            }
        }
    }
}

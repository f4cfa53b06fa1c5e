package dev.elasticpool.compat.apps;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;

/**
 * Sends more data to a stuck provider than its heap can hold. The argument is "provider" or "consumer". The property
 * {@code ports} names one for each protocol, and one by which the consumer controls the handlers.
 */
public final class LargeCalls {
    private static final int CALLS = 300;
    private static final int THREADS = 4;
    private static final byte[] MEGABYTE = new byte[1 << 20];

    /** The running calls, and those that fit an eighth of 256 MB when each counts twice. */
    private static final int MOST_KEPT = THREADS + 16;

    /** Triple holds a message's frames until it is whole, before any pool can see it, so only a few are sent at once. */
    private static final int IN_TRANSIT = 4;

    /** A service whose handlers can be made to hang. */
    public interface Store {
        int put(byte[] data) throws InterruptedException;

        boolean setStuck(boolean stuck);
    }

    /** The one implementation of {@link Store}. */
    public static final class StoreService implements Store {
        private volatile CountDownLatch released = new CountDownLatch(0);

        @Override
        public int put(byte[] data) throws InterruptedException {
            released.await();
            return data.length;
        }

        @Override
        public boolean setStuck(boolean stuck) {
            CountDownLatch earlier = released;
            released = new CountDownLatch(stuck ? 1 : 0);
            earlier.countDown();
            return stuck;
        }
    }

    private LargeCalls() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        String settings =
                args[0].equals("provider") ? "threadpool=eager,threads=" + THREADS + ",queues=1000,shed-late=true" : "";
        ProtocolConfig[] protocols = {Direct.protocol("dubbo", settings), Direct.protocol("tri", settings)};
        ProtocolConfig controlPort = Direct.protocol("dubbo", "");
        if (args[0].equals("provider")) {
            Store store = new StoreService();
            Direct.service(Store.class, null, store, protocols).export();
            Direct.service(Store.class, "control", store, controlPort).export();
            Lifetime.serve();
        }
        Store control = Direct.reference(Store.class, "control", controlPort).get();
        for (ProtocolConfig protocol : protocols) {
            Store patient = Direct.reference(Store.class, null, protocol).get();
            patient.put(MEGABYTE);
            for (int seconds : new int[] {30, 1}) {
                ReferenceConfig<Store> reference = Direct.reference(Store.class, null, protocol);
                reference.setTimeout(seconds * 1000);
                String name = protocol.getName() + ", " + seconds + " s";
                Outcomes.print(name, () -> flood(reference.get(), control));
                Outcomes.print(name + ", afterwards", () -> putWhenThereIsRoom(patient));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static Map<String, Integer> flood(Store store, Store control) throws Exception {
        control.setStuck(true);
        Semaphore unanswered = new Semaphore(MOST_KEPT + IN_TRANSIT);
        List<Future<String>> calls = new ArrayList<>();
        for (int i = 0; i < CALLS; i++) {
            FutureTask<String> call = new FutureTask<>(() -> {
                String outcome = put(store);
                unanswered.release();
                return outcome;
            });
            unanswered.acquire();
            calls.add(call);
            new Thread(call).start();
        }
        unanswered.acquire(IN_TRANSIT);
        control.setStuck(false);
        Map<String, Integer> outcomes = new TreeMap<>();
        for (Future<String> call : calls) {
            outcomes.merge(call.get(), 1, Integer::sum);
        }
        return outcomes;
    }

    /** Calls whose callers have timed out may still be on their way, ahead of this one. */
    private static String putWhenThereIsRoom(Store store) throws InterruptedException {
        String outcome = put(store);
        for (int tries = 1; tries < CALLS && outcome.equals("refused"); tries++) {
            outcome = put(store);
        }
        return outcome;
    }

    private static String put(Store store) throws InterruptedException {
        try {
            return store.put(MEGABYTE) == MEGABYTE.length ? "served" : "damaged";
        } catch (RuntimeException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("EXHAUSTED")) {
                return "refused";
            }
            return message.matches("(?is).*(Call shed:|timeout|DEADLINE_EXCEEDED).*")
                    ? "late"
                    : message.replace('\n', ' ');
        }
    }
}

package dev.elasticpool.compat.apps.promise;

import java.util.concurrent.CompletableFuture;

/** A service with a method of each ordinary shape. */
public interface Shop {
    /** A checked exception. */
    final class SoldOut extends Exception {
        private static final long serialVersionUID = 1;

        public SoldOut(String message) {
            super(message);
        }
    }

    String name();

    String price(int item);

    String price(String item);

    String nothing();

    void note(String text);

    void noteOneWay(String text);

    CompletableFuture<String> later(String text);

    CompletableFuture<String> failLater();

    String laterByContext(String text);

    String declared() throws SoldOut;

    String undeclared();

    /** Describes all that a handler can see of its call, after it has been held if that is asked for. */
    String context(boolean hold);
}

package dev.elasticpool.demo.api;

/** The service under load. The provider and the consumer each hold a copy, so that each builds alone. */
public interface WorkService {
    /** Holds a pool thread for {@code millis}, as a call to a database would, and returns the thread's name. */
    String work(int millis);

    /** The same under another name, so that a slow method can share the port with a quick one. */
    String report(int millis);
}

package dev.elasticpool.compat.apps.virtual;

/** A service whose handlers wait in several ways. */
public interface Desk {
    /** Returns "virtual" or "platform". */
    String kind();

    /** Keeps its thread while the crowd is held. */
    String hold();

    /** The same, inside {@code synchronized}. */
    String holdInMonitor();

    /** Returns how many calls of this method have been run, this one included. */
    int count();

    /** Holds one of two connections for 40 ms. */
    String query() throws InterruptedException;
}

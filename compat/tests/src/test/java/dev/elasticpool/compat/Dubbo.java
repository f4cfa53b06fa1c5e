package dev.elasticpool.compat;

import java.io.IOException;

/** A Dubbo to start child JVMs on. */
interface Dubbo {
    /** Returns Dubbo and what it needs: neither the plugin nor Micrometer. */
    String classPath() throws IOException;
}

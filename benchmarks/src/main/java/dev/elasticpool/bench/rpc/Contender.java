package dev.elasticpool.bench.rpc;

/** A provider to try: its jars, and its protocol's parameters, separated by spaces. */
record Contender(String name, Jars jars, String settings) {
    boolean ours() {
        return jars == Jars.PLUGIN;
    }
}

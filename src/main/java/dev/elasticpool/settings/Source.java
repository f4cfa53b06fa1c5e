package dev.elasticpool.settings;

/** Internal. Where a value came from. */
public enum Source {
    DEFAULT("the default"),
    CONFIGURATION("the configuration"),
    BUILDER("the builder"),
    RULE("a rule"),
    COMMAND("the threadpool command"),
    SETTER("a setter");

    private final String words;

    Source(String words) {
        this.words = words;
    }

    /** Completes "set by ...". */
    public String words() {
        return words;
    }
}

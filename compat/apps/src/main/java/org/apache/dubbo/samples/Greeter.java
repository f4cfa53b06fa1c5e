package org.apache.dubbo.samples;

/** A user's interface in Dubbo's own package, as in a project that began as one of Dubbo's samples. */
public interface Greeter {
    String greet(String name);
}

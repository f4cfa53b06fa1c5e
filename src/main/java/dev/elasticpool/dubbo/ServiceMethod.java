package dev.elasticpool.dubbo;

import dev.elasticpool.dubbo.compat.RequestFrame;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Settings;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.rpc.Invocation;

/** A service's methods of one name: their settings, their shapes, and how long they take. */
final class ServiceMethod {
    /** Stands for the names that a service's interface lacks, such as Dubbo's echo. */
    static final String OTHERS = "(others)";

    /** The types by which Dubbo, gRPC, Reactor and Mutiny declare a stream. */
    private static final Pattern STREAM_TYPE = Pattern.compile(".*StreamObserver|Flux|Multi|Publisher");

    /** What a caller gets back, from the least to the most that it may rely on being run. */
    private enum Shape {
        VALUE,
        VOID,
        STREAM,
        UNKNOWN
    }

    final ManagedService service;
    final String name;
    final AtomicLong leastRunNanos = new AtomicLong();

    volatile boolean answersWhenShed;

    private final List<Method> overloads;
    private final List<Shape> shapes;
    private final Shape strictest;
    private final boolean oneWay;
    private volatile boolean sheds;

    ServiceMethod(ManagedService service, String name, List<Method> overloads) {
        this.service = service;
        this.name = name;
        this.overloads = overloads;
        shapes = overloads.stream().map(ServiceMethod::shapeOf).collect(Collectors.toList());
        strictest = shapes.isEmpty() ? Shape.UNKNOWN : Collections.max(shapes);
        oneWay = !service.configuredUrl.getMethodParameter(name, "return", true);
    }

    void configure(Settings settings) {
        sheds = settings.setting(Keys.SHED_LATE, name).value;
        answersWhenShed = settings.setting(Keys.SHED_REPLY, name).value;
    }

    String fullName() {
        return service.name() + "." + name;
    }

    /** Whether the call may be left unrun: its caller waits for one answer, and so would learn of it. */
    boolean mayShed(Invocation call) {
        return sheds && shapeOf(call) == Shape.VALUE && !oneWay && !RequestFrame.isOneWay(call);
    }

    private Shape shapeOf(Invocation call) {
        for (int i = 0; overloads.size() > 1 && i < overloads.size(); i++) {
            if (Arrays.equals(overloads.get(i).getParameterTypes(), call.getParameterTypes())) {
                return shapes.get(i);
            }
        }
        return strictest; // A generic call, or a stub's stream, could be for any of them.
    }

    private static Shape shapeOf(Method method) {
        Class<?> result = method.getReturnType();
        if (Stream.concat(Stream.of(result), Arrays.stream(method.getParameterTypes()))
                .anyMatch(type -> STREAM_TYPE.matcher(type.getSimpleName()).matches())) {
            return Shape.STREAM;
        }
        return result == void.class || result == Void.class ? Shape.VOID : Shape.VALUE;
    }
}

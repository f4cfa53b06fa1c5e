package dev.elasticpool.dubbo.compat;

import java.util.regex.Pattern;

/** Internal. The services that Dubbo exports for itself: metadata, metrics, monitor, OpenAPI and health. */
public final class DubbosServices {
    private static final Pattern NAMES = Pattern.compile(
            "org\\.apache\\.dubbo\\.(metadata|metrics|monitor|registry|remoting)\\..*|io\\.grpc\\.(health|reflection)\\..*");

    private DubbosServices() {}

    public static boolean include(Class<?> type) {
        return NAMES.matcher(type.getName()).matches();
    }
}

package dev.elasticpool.dubbo.compat;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.dubbo.remoting.http12.HttpHeaders;
import org.apache.dubbo.remoting.http12.RequestMetadata;

/**
 * Internal. Dubbo 3.3 answers a failed gRPC call with HTTP status 500, where gRPC requires 200, and grpc-go then reports
 * Unknown. In a servlet container it also sends that status, and the content type, among the trailers, which makes the
 * reply malformed. This can go when Dubbo does neither.
 */
public final class GrpcTrailers {
    private static final String STATUS = ":status";

    private GrpcTrailers() {}

    public static void mend(HttpHeaders trailers, RequestMetadata request) {
        if (trailers.getFirst(STATUS) == null) {
            return; // The headers have been sent.
        }
        if (request.getClass().getName().contains(".servlet.")) {
            trailers.remove(STATUS);
            setServletsContentType(request);
        } else {
            trailers.set(STATUS, "200");
        }
    }

    /** By reflection, since there are two servlet APIs, and Dubbo has no public way to its request. */
    private static void setServletsContentType(RequestMetadata metadata) {
        try {
            Field request = metadata.getClass().getDeclaredField("request");
            request.setAccessible(true);
            Method getContext = request.getType().getMethod("getAsyncContext");
            Method getResponse = getContext.getReturnType().getMethod("getResponse");
            getResponse
                    .getReturnType()
                    .getMethod("setContentType", String.class)
                    .invoke(getResponse.invoke(getContext.invoke(request.get(metadata))), "application/grpc");
        } catch (ReflectiveOperationException endedOrChanged) {
            // The reply still goes out, as Dubbo would have sent it.
        }
    }
}

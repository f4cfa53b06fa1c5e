package dev.elasticpool.dubbo.compat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.remoting.http12.HttpRequest;
import org.apache.dubbo.rpc.Invocation;
import org.jspecify.annotations.Nullable;

/** Internal. Tells Triple's calls from others, under whichever name the protocol goes. */
public final class Triple {
    private Triple() {}

    /** From 3.3, {@code grpc} and {@code rest2} are Triple too. */
    public static boolean serves(URL url) {
        String name = url.getProtocol();
        return "tri".equals(name) || (DubboRelease.HAS_HTTP_LAYER && ("grpc".equals(name) || "rest2".equals(name)));
    }

    /** The HTTP request that brought a call, from 3.3. */
    static @Nullable Object requestOf(Invocation call) {
        return DubboRelease.HAS_HTTP_LAYER ? call.get("tri.http.request") : null;
    }

    /** The size of a REST call's body, which its request keeps whatever the handler takes. Zero for other calls. */
    public static long bodyBytes(Invocation call) {
        Object request = requestOf(call);
        return request == null ? 0 : Http.bodyBytes(request);
    }

    /** Whether the caller can cancel this call. On HTTP/1.1 it can only close the connection. */
    public static boolean isCancellable(Invocation call) {
        Object request = requestOf(call);
        return request == null || Http.isHttp2(request);
    }

    /** Apart, since verifying its code loads classes that earlier releases lack. */
    private static final class Http {
        static boolean isHttp2(Object request) {
            return ((HttpRequest) request).isHttp2();
        }

        static long bodyBytes(Object request) {
            InputStream body = ((HttpRequest) request).inputStream();
            long unread = body instanceof ByteArrayInputStream ? ((ByteArrayInputStream) body).available() : 0;
            return Math.max(unread, CallerTimeout.asLong(((HttpRequest) request).header("content-length")));
        }
    }
}

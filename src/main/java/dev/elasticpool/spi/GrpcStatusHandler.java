package dev.elasticpool.spi;

import dev.elasticpool.dubbo.compat.GrpcTrailers;
import dev.elasticpool.dubbo.compat.Receipt;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.remoting.http12.ExceptionHandler;
import org.apache.dubbo.remoting.http12.HttpHeaders;
import org.apache.dubbo.remoting.http12.RequestMetadata;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.model.MethodDescriptor;

/** Internal. Lets every gRPC client read the error for a call that was not run. Dubbo 3.3 and later load it. */
@Activate
public final class GrpcStatusHandler implements ExceptionHandler<RpcException, Object> {
    @Override
    public boolean resolveGrpcStatus(
            RpcException error, HttpHeaders trailers, RequestMetadata request, MethodDescriptor method) {
        if (Receipt.isOn(error)) {
            GrpcTrailers.mend(trailers, request);
        }
        return false; // Dubbo goes on to write the status and the message.
    }
}

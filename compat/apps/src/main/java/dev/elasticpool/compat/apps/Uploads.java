package dev.elasticpool.compat.apps;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CountDownLatch;
import org.apache.dubbo.remoting.http12.HttpRequest;

/** Takes REST bodies on four threads. The property {@code ports} names their port, and one that controls the handlers. */
public final class Uploads {
    private static volatile CountDownLatch released = new CountDownLatch(0);

    /** Each method answers with the number of bytes that it read. */
    public interface Files {
        int request(HttpRequest request) throws IOException, InterruptedException;

        int stream(InputStream body) throws IOException, InterruptedException;
    }

    /** Makes the handlers hang, and lets them go. */
    public interface Control {
        void stick();

        void release();
    }

    /** The one implementation of {@link Files}. */
    public static final class FilesService implements Files {
        @Override
        public int request(HttpRequest request) throws IOException, InterruptedException {
            return stream(request.inputStream());
        }

        @Override
        public int stream(InputStream body) throws IOException, InterruptedException {
            released.await();
            return (int) body.skip(Integer.MAX_VALUE);
        }
    }

    /** The one implementation of {@link Control}. */
    public static final class ControlService implements Control {
        @Override
        public void stick() {
            released = new CountDownLatch(1);
        }

        @Override
        public void release() {
            released.countDown();
        }
    }

    private Uploads() {}

    public static void main(String[] args) throws Exception {
        Lifetime.haltOnFailure();
        String settings = "threadpool=eager,threads=4,queues=1000,fair-share=false";
        Direct.service(Files.class, null, new FilesService(), Direct.protocol("tri", settings))
                .export();
        Direct.service(Control.class, null, new ControlService(), Direct.protocol("tri", ""))
                .export();
        Lifetime.serve();
    }
}

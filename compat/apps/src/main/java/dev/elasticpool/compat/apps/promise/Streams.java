package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.stream.StreamObserver;
import org.apache.dubbo.config.ProtocolConfig;

/** Triple's streams, alone and in a crowd. */
public final class Streams {
    /** A service with a stream each way. */
    public interface Feed {
        boolean hold();

        void spell(String word, StreamObserver<String> letters);

        StreamObserver<String> echo(StreamObserver<String> replies);
    }

    /** The one implementation of {@link Feed}. */
    public static final class FeedService implements Feed {
        @Override
        public boolean hold() {
            Crowd.hold();
            return true;
        }

        @Override
        public void spell(String word, StreamObserver<String> letters) {
            Arrays.stream(word.split("")).forEach(letters::onNext);
            letters.onCompleted();
        }

        @Override
        public StreamObserver<String> echo(StreamObserver<String> replies) {
            return replies;
        }
    }

    private static final class Collector implements StreamObserver<String> {
        private final List<String> items = new CopyOnWriteArrayList<>();
        private final CompletableFuture<String> all = new CompletableFuture<>();

        @Override
        public void onNext(String item) {
            items.add(item);
        }

        @Override
        public void onError(Throwable failure) {
            all.completeExceptionally(failure);
        }

        @Override
        public void onCompleted() {
            all.complete(String.join("-", items));
        }

        String outcome() {
            return Outcomes.of(() -> all.get(1, TimeUnit.MINUTES));
        }
    }

    private Streams() {}

    static void run(ProtocolConfig protocol) {
        Direct.service(Feed.class, null, new FeedService(), protocol).export();
        Feed feed = Direct.reference(Feed.class, null, protocol).get();
        Outcomes.print("server stream", () -> spell(feed, "tea"));
        Outcomes.print("two-way stream", () -> echo(feed, "tea"));
        Outcomes.print(
                "crowd, streams",
                () -> Crowd.gather(
                        call -> feed.hold(), call -> call % 2 == 0 ? spell(feed, "s" + call) : echo(feed, "e" + call)));
    }

    private static String spell(Feed feed, String word) {
        Collector letters = new Collector();
        feed.spell(word, letters);
        return letters.outcome();
    }

    private static String echo(Feed feed, String word) {
        Collector replies = new Collector();
        StreamObserver<String> requests = feed.echo(replies);
        Arrays.stream(word.split("")).forEach(requests::onNext);
        requests.onCompleted();
        return replies.outcome();
    }
}

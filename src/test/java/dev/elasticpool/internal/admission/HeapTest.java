package dev.elasticpool.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapTest {
    private record Key(int rank, long time, long sequence) {}

    @Test
    void theFirstIsTheLeastAfterEveryMoveAndRemoval() {
        Random random = new Random(1);
        long origin = Long.MAX_VALUE - 20; // So that times wrap.
        List<Heap<Integer>> heaps = List.of(new Heap<>(), new Heap<>());
        List<Map<Integer, Key>> keys = List.of(new HashMap<>(), new HashMap<>());
        List<Heap.Entry<Integer>> entries =
                IntStream.range(0, 100).mapToObj(Heap.Entry::new).toList();
        heaps.forEach(heap -> heap.ensureCapacity(entries.size()));
        Comparator<Key> order =
                Comparator.comparingInt(Key::rank).thenComparingLong(Key::time).thenComparingLong(Key::sequence);
        for (int step = 0; step < 20_000; step++) {
            int side = random.nextInt(2);
            Integer first = heaps.get(side).first();
            Integer member = first != null && random.nextBoolean() ? first : random.nextInt(entries.size());
            keys.forEach(each -> each.remove(member));
            if (random.nextInt(4) == 0) {
                entries.get(member).remove();
            } else {
                Key key = new Key(random.nextInt(3), random.nextInt(40), step);
                heaps.get(side).put(entries.get(member), key.rank, origin + key.time, key.sequence);
                keys.get(side).put(member, key);
            }
            assertThat(heaps.get(side).size()).isEqualTo(keys.get(side).size());
            assertThat(keys.get(side).get(heaps.get(side).first()))
                    .isEqualTo(keys.get(side).values().stream().min(order).orElse(null));
        }
    }
}

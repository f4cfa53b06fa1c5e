package dev.elasticpool.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What limits cost the {@link BusyProvider providers} that Dubbo's default pool serves whole. Tune below seed 10,000. */
@Tag("slow")
class BusyProviderTest {
    private record Loss(BusyProvider provider, double fixed, double points) {}

    private static List<Loss> losses;

    @BeforeAll
    static void play() {
        long first = Long.getLong("generated.first", 10_001);
        losses = LongStream.range(first, first + Integer.getInteger("generated.count", 400))
                .parallel()
                .mapToObj(BusyProvider::new)
                .map(provider -> {
                    double fixed = provider.worstPercent(false);
                    return new Loss(provider, fixed, fixed - provider.worstPercent(true));
                })
                .filter(loss -> loss.fixed >= 99.5)
                .toList();
        System.out.println("Of " + losses.size() + " busy providers, these lose over 2 points:");
        over(2).forEach(System.out::println);
    }

    private static List<Loss> over(double points) {
        return losses.stream().filter(loss -> loss.points > points).toList();
    }

    @Test
    void aBurstThatFitsIsServed() {
        assertThat(losses)
                .filteredOn(loss -> loss.provider.hasBursts)
                .isNotEmpty()
                .allMatch(loss -> loss.points < 0.5);
    }

    /** The aim is none. */
    @Test
    void aSteadyLoadNearCapacitySeldomLosesCalls() {
        assertThat(over(2)).hasSizeLessThanOrEqualTo(losses.size() / 150);
        assertThat(over(5)).hasSizeLessThanOrEqualTo(losses.size() / 300);
    }
}

package dev.elasticpool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elasticpool.internal.stats.CallFigures;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeriesChoiceTest {
    private final SeriesChoice choice = new SeriesChoice(20);

    private long added(String prefix, CallFigures figures) {
        return IntStream.range(0, 1000)
                .filter(i -> choice.choose(prefix + i, figures))
                .count();
    }

    @Test
    void calmNamesLeaveHalfThePlacesToThoseInTrouble() {
        assertThat(added(
                        "calm",
                        new CallFigures(1, 1000, 0, 0, CallFigures.NONE.sinceStart, CallFigures.NONE.perSecond)))
                .isEqualTo(10);
        assertThat(added(
                        "waiting",
                        new CallFigures(1, 1000, 5, 1000, CallFigures.NONE.sinceStart, CallFigures.NONE.perSecond)))
                .isEqualTo(10);
        assertThat(added(
                        "waiting",
                        new CallFigures(1, 1000, 5, 1000, CallFigures.NONE.sinceStart, CallFigures.NONE.perSecond)))
                .isZero();
    }
}

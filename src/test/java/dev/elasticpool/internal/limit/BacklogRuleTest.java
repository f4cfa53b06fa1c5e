package dev.elasticpool.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacklogRuleTest {
    private static final int FLOOR = 4;
    private static final int CEILING = 20;

    @ParameterizedTest
    @CsvSource({
        "10, 101, 5, 0, 13, raised: 101 tasks waited",
        "10, 100, 5, 0, 10, the starting limit",
        "10,   1, 0, 0, 13, raised: tasks waited and none finished",
        "10,   1, 0, 1, 10, the starting limit",
        "10,   0, 5, 0,  7, lowered: no task waited",
        "10,   0, 0, 0,  7, lowered: no task waited",
        "19, 101, 5, 0, 20, raised: 101 tasks waited",
        "20, 101, 5, 0, 20, the starting limit",
        " 5,   0, 5, 0,  4, lowered: no task waited",
        " 4,   0, 5, 0,  4, the starting limit",
        "50,   0, 5, 0, 17, lowered: no task waited",
        " 1, 101, 5, 0,  7, raised: 101 tasks waited"
    })
    void stepsWithinItsBounds(int start, int waiting, int served, int shed, int limit, String reason) {
        BacklogRule rule = new BacklogRule(start, 1, 3, 100);

        rule.accept(sample(waiting, served, shed));

        assertThat(rule.limit()).isEqualTo(limit);
        assertThat(rule.reason()).isEqualTo(reason);
    }

    @Test
    void aHugeStepDoesNotOverflow() {
        BacklogRule rule = new BacklogRule(10, 1, Integer.MAX_VALUE, 100);

        rule.accept(sample(101, 1, 0));
        assertThat(rule.limit()).isEqualTo(CEILING);
        rule.accept(sample(0, 1, 0));
        assertThat(rule.limit()).isEqualTo(FLOOR);
    }

    @Test
    void restsOnlyAtTheFloor() {
        BacklogRule rule = new BacklogRule(FLOOR + 1, 1, 1, 100);
        Sample idle = sample(0, 0, 0);

        assertThat(rule.isAtRest(idle)).isFalse();
        rule.accept(idle);
        assertThat(rule.isAtRest(idle)).isTrue();
    }

    @Test
    void asksForSamplesAtItsInterval() {
        assertThat(new BacklogRule(1, 1234, 1, 100).intervalNanos).isEqualTo(1234);
    }

    private static Sample sample(int waiting, int served, int shed) {
        Sample sample = new Sample();
        sample.floor = FLOOR;
        sample.ceiling = CEILING;
        sample.waiting = waiting;
        sample.served = served;
        sample.shed = shed;
        return sample;
    }
}

package dev.elasticpool.traffic;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts a case's calls that were answered in time. Any thread may add to it. */
public final class Score {
    private final Traffic traffic;
    private final int[] sent;
    private final int[] inTime;

    public Score(Traffic traffic) {
        this.traffic = traffic;
        sent = new int[Math.min(traffic.methods().size(), traffic.judged() + 1)];
        inTime = new int[sent.length];
    }

    /** Notes a call that has ended, or whose caller has given up. */
    public synchronized void add(int method, int number, long sentAt, boolean servedInTime) {
        if (traffic.counts(method, number, sentAt)) {
            sent[Math.min(method, traffic.judged())]++;
            inTime[Math.min(method, traffic.judged())] += servedInTime ? 1 : 0;
        }
    }

    /** The percentage for each method, and then for all the light ones. */
    public synchronized double[] byMethod() {
        return IntStream.range(0, sent.length)
                .mapToDouble(index -> sent[index] == 0 ? 100 : 100.0 * inTime[index] / sent[index])
                .toArray();
    }

    public double mean() {
        return Arrays.stream(byMethod()).average().orElseThrow();
    }

    /** The most points that any method has less than in another run of the case. */
    public double worstLossTo(Score other) {
        double[] ours = byMethod();
        double[] theirs = other.byMethod();
        return IntStream.range(0, ours.length)
                .mapToDouble(index -> theirs[index] - ours[index])
                .max()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f", mean())
                + Arrays.stream(byMethod())
                        .mapToObj(each -> String.format(Locale.ROOT, "%.0f", each))
                        .collect(Collectors.joining(" ", " (", ")"));
    }
}

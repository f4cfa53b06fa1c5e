package dev.elasticpool.bench.report;

import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * The median of some figures, and a 95% confidence interval for it by the sign test, which assumes no distribution. For
 * up to eight figures that is their whole range. NaN stands for a figure that could not be had, and is left out.
 */
public record Spread(double median, double low, double high) {
    public static Spread of(DoubleStream figures) {
        double[] sorted =
                figures.filter(figure -> !Double.isNaN(figure)).sorted().toArray();
        int count = sorted.length;
        if (count == 0) {
            return new Spread(Double.NaN, Double.NaN, Double.NaN);
        }
        int outside = outside(count);
        return new Spread(
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[outside], sorted[count - 1 - outside]);
    }

    /** How many figures the interval leaves out at each end: the 2.5% tail of that many coin tosses. */
    private static int outside(int count) {
        double exactly = Math.pow(0.5, count);
        double atMost = exactly;
        int heads = 0;
        while (atMost <= 0.025) {
            exactly *= (double) (count - heads) / (heads + 1);
            atMost += exactly;
            heads++;
        }
        return Math.max(0, heads - 1);
    }

    public boolean isEmpty() {
        return Double.isNaN(median);
    }

    /** About three significant digits. */
    public static String format(double figure) {
        if (!Double.isFinite(figure)) {
            return Double.isNaN(figure) ? "-" : "never";
        }
        double size = Math.abs(figure);
        if (size >= 100 || figure == Math.rint(figure)) {
            return String.format(Locale.ROOT, "%,.0f", figure);
        }
        return String.format(Locale.ROOT, size >= 10 ? "%.1f" : size >= 1 ? "%.2f" : "%.3f", figure);
    }

    @Override
    public String toString() {
        return isEmpty() || low == high
                ? format(median)
                : format(median) + " (" + format(low) + " to " + format(high) + ")";
    }
}

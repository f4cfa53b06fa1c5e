package dev.elasticpool.bench.report;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Draws SVG charts. Every axis starts at zero. */
public final class Charts {
    private static final int WIDTH = 760;
    private static final String OURS = "#0072b2";
    private static final String OTHERS = "#a6adb4";

    /** Colours that stay apart for colour-blind readers. */
    private static final String[] LINES = {"#d55e00", OURS, "#009e73", "#cc79a7"};

    private final StringBuilder svg = new StringBuilder();

    private Charts(int height, String title, String subtitle) {
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'", WIDTH, height);
        add(" font-size='12'><rect width='%d' height='%d' fill='white'/>", WIDTH, height);
        add("<text x='16' y='24' font-size='15' font-weight='bold'>%s</text>", escape(title));
        text(16, 42, "start", subtitle);
    }

    /** One bar for each median, in the map's order, with a whisker over its interval. */
    public static String bars(String title, String subtitle, Map<String, Spread> bars, Predicate<String> ours) {
        Charts chart = new Charts(70 + 24 * bars.size(), title, subtitle);
        double most = bars.values().stream()
                .filter(bar -> !bar.isEmpty())
                .mapToDouble(Spread::high)
                .reduce(Double.MIN_NORMAL, Math::max);
        double left = 120;
        double scale = (WIDTH - left - 90) / most;
        int top = 58;
        for (Map.Entry<String, Spread> entry : bars.entrySet()) {
            Spread bar = entry.getValue();
            chart.text(left - 8, top + 13, "end", entry.getKey());
            if (bar.isEmpty()) {
                chart.text(left, top + 13, "start", "failed");
            } else {
                chart.add(
                        "<rect x='%.0f' y='%d' width='%.1f' height='18' fill='%s'/>",
                        left, top, bar.median() * scale, ours.test(entry.getKey()) ? OURS : OTHERS);
                chart.line(left + bar.low() * scale, top + 9, left + bar.high() * scale, top + 9, "#222222");
                chart.text(left + bar.high() * scale + 6, top + 13, "start", Spread.format(bar.median()));
            }
            top += 24;
        }
        return chart.finish();
    }

    /** One line for each series, whose values are those of consecutive seconds. */
    public static String lines(String title, String subtitle, Map<String, double[]> series) {
        Charts chart = new Charts(340, title, subtitle);
        int seconds = series.values().stream().mapToInt(values -> values.length).reduce(1, Math::max);
        double most = series.values().stream().flatMapToDouble(Arrays::stream).reduce(1, Math::max);
        int step = 50 * (int) Math.ceil(most / 300);
        double highest = Math.ceil(most / step) * step;
        double left = 52;
        double bottom = 296;
        double perSecond = (WIDTH - left - 24) / seconds;
        double scale = 210 / highest;
        for (int value = 0; value <= highest; value += step) {
            chart.line(left, bottom - value * scale, WIDTH - 24, bottom - value * scale, "#dddddd");
            chart.text(left - 8, bottom - value * scale + 4, "end", Integer.toString(value));
        }
        for (int second = 0; second <= seconds; second += 1 + seconds / 20) {
            chart.text(left + second * perSecond, bottom + 16, "middle", Integer.toString(second));
        }
        chart.text(WIDTH / 2.0, bottom + 34, "middle", "seconds");
        int index = 0;
        for (Map.Entry<String, double[]> entry : series.entrySet()) {
            String colour = LINES[index % LINES.length];
            double[] values = entry.getValue();
            chart.add("<polyline fill='none' stroke='%s' stroke-width='2.5' points='", colour);
            for (int second = 0; second < values.length; second++) {
                chart.add("%.1f,%.1f ", left + (second + 0.5) * perSecond, bottom - values[second] * scale);
            }
            chart.add("'/><rect x='%d' y='56' width='12' height='12' fill='%s'/>", 52 + 170 * index, colour);
            chart.text(70 + 170 * index, 66, "start", entry.getKey());
            index++;
        }
        return chart.finish();
    }

    private void line(double fromX, double fromY, double toX, double toY, String colour) {
        add("<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' stroke='%s'/>", fromX, fromY, toX, toY, colour);
    }

    private void text(double x, double y, String anchor, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s' fill='#333333'>%s</text>\n", x, y, anchor, escape(text));
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }

    private String finish() {
        return svg + "</svg>\n";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}

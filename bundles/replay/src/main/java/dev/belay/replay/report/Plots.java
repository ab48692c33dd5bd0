package dev.belay.replay.report;

import dev.belay.replay.Results;
import dev.belay.replay.Workload;
import dev.belay.replay.trace.Trace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The report's drawings. */
final class Plots {
    /** Okabe and Ito's colours, which stay apart for colour-blind readers. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

    private static final String GRID = "#dddddd";
    private static final double LEFT = 60;
    private static final double RIGHT = 670;

    private Plots() {}

    /** Bars far longer than the typical one are cut, so that the close contestants can be told apart. */
    static String waste(Results results) {
        List<Results.Score> scores = Figures.withBound(results);
        double[] sorted = results.scores().stream()
                .mapToDouble(Results.Score::wastePercent)
                .sorted()
                .toArray();
        double step = roundStep(1.15 * Math.min(sorted[sorted.length - 1], 3 * sorted[(sorted.length - 1) / 2]));
        double left = 220;
        double scale = 110 / step;
        double right = left + 5 * 110;
        double bottom = 36 + 30.0 * scores.size();
        Svg svg = new Svg("Waste of each policy", bottom + 24);
        for (int tick = 0; tick <= 5; tick++) {
            svg.line(GRID, 1, left + tick * 110, 32, left + tick * 110, bottom);
            svg.text(left + tick * 110, bottom + 12, "middle", plain(tick * step) + "%");
        }
        List<String> parts = List.of("checkpoints", "lost work", "restarts");
        IntStream.range(0, 3).forEach(part -> svg.key(left + 130 * part, 12, COLOURS.get(part), parts.get(part)));
        for (int row = 0; row < scores.size(); row++) {
            Results.Score score = scores.get(row);
            double y = 50 + 30.0 * row;
            double[] shares = {score.checkpointPercent(), score.lostPercent(), score.restartPercent()};
            double x = left;
            for (int part = 0; part < 3; part++) {
                double width = Math.min(shares[part] * scale, right - x);
                svg.box(x, y - 10, width, 20, COLOURS.get(part), parts.get(part) + " " + Figures.percent(shares[part]));
                x += width;
            }
            boolean cut = score.wastePercent() > 5 * step;
            score.wasteInterval().filter(range -> !cut).ifPresent(range -> {
                double low = left + range.low() * scale;
                double high = Math.min(right, left + range.high() * scale);
                svg.line("#000000", 1.5, low, y - 5, low, y + 5, low, y, high, y, high, y - 5, high, y + 5);
            });
            svg.text(left - 10, y, "end", score.policy());
            svg.text(right + 10, y, "start", Figures.percent(score.wastePercent()) + (cut ? " (bar cut)" : ""));
        }
        return svg.finish();
    }

    static String periods(Results results, Trace trace) {
        DoubleSummaryStatistics all = results.periods().stream()
                .flatMap(period -> period.wastePercent().stream())
                .mapToDouble(Plots::log)
                .summaryStatistics();
        double low = all.getMin() - 0.1;
        double scale = 240 / (all.getMax() + 0.1 - low);
        Svg svg = new Svg(
                "Waste over time", Math.max(280, 20.0 + 20 * results.scores().size()));
        for (int power = -3; power <= 2; power++) {
            for (int digit : all.getMax() - low < 0.8 ? List.of(1, 2, 3, 4, 5, 6, 8) : List.of(1, 2, 5)) {
                double value = digit * Math.pow(10, power);
                double y = 250 - (log(value) - low) * scale;
                if (y >= 10 && y <= 250) {
                    svg.line(GRID, 1, LEFT, y, RIGHT, y);
                    svg.text(LEFT - 8, y, "end", plain(value) + "%");
                }
            }
        }
        timeAxis(svg, trace, 250);
        for (int policy = 0; policy < results.scores().size(); policy++) {
            int index = policy;
            String colour = COLOURS.get(policy % COLOURS.size());
            svg.line(
                    colour,
                    2,
                    results.periods().stream()
                            .flatMapToDouble(period -> DoubleStream.of(
                                    LEFT + share(trace, period.middle()) * (RIGHT - LEFT),
                                    250 - (log(period.wastePercent().get(index)) - low) * scale))
                            .toArray());
            svg.key(
                    RIGHT + 16,
                    16 + 20.0 * policy,
                    colour,
                    results.scores().get(policy).policy());
        }
        return svg.finish();
    }

    static String faults(Trace trace, Workload workload) {
        int[] counts = new int[60];
        trace.distinctFaults()
                .forEach(fault ->
                        counts[Math.min(counts.length - 1, (int) (share(trace, fault.start()) * counts.length))]++);
        double step = Math.max(1, roundStep(Arrays.stream(counts).max().orElse(1)));
        double width = (RIGHT - LEFT) / counts.length;
        Svg svg = new Svg("Faults over time", 190);
        for (int tick = 0; tick <= 5; tick++) {
            svg.line(GRID, 1, LEFT, 160 - 30.0 * tick, RIGHT, 160 - 30.0 * tick);
            svg.text(LEFT - 8, 160 - 30.0 * tick, "end", plain(tick * step));
        }
        for (int bin = 0; bin < counts.length; bin++) {
            double height = 30 * counts[bin] / step;
            svg.box(
                    LEFT + bin * width,
                    160 - height,
                    width - 1,
                    height,
                    bin < workload.warmUp() * counts.length ? "#999999" : COLOURS.get(0),
                    counts[bin] + " faults");
        }
        timeAxis(svg, trace, 160);
        svg.key(RIGHT + 16, 16, "#999999", "warm-up");
        svg.key(RIGHT + 16, 36, COLOURS.get(0), "scored");
        return svg.finish();
    }

    private static void timeAxis(Svg svg, Trace trace, double y) {
        Duration length = Duration.between(trace.start(), trace.end());
        DateTimeFormatter form = DateTimeFormatter.ofPattern(
                        length.toDays() < 5 ? "MM-dd HH:mm" : "uuuu-MM-dd", Locale.ROOT)
                .withZone(ZoneOffset.UTC);
        svg.line("#555555", 1, LEFT, y, RIGHT, y);
        for (int tick = 0; tick <= 4; tick++) {
            svg.text(
                    LEFT + tick * (RIGHT - LEFT) / 4,
                    y + 16,
                    "middle",
                    form.format(trace.start().plus(length.multipliedBy(tick).dividedBy(4))));
        }
    }

    private static double share(Trace trace, Instant time) {
        return (double) Duration.between(trace.start(), time).toMillis()
                / Duration.between(trace.start(), trace.end()).toMillis();
    }

    /** The least round step of which five reach {@code top}. */
    private static double roundStep(double top) {
        double least = Math.max(top / 5, 0.001);
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return power
                * IntStream.of(1, 2, 3, 4, 5, 6, 8)
                        .filter(digit -> digit * power >= least)
                        .findFirst()
                        .orElse(10);
    }

    private static double log(double percent) {
        return Math.log10(Math.max(percent, 0.001));
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}

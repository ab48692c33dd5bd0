package dev.belay.itests.bench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The samples of both sides, in one unit. */
record Figures(String unit, List<Double> belay, List<Double> baseline) {
    double ratio() {
        return median(belay) / median(baseline);
    }

    static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String describe(List<Double> samples) {
        return String.format(
                Locale.ROOT, "%.2f (%.2f-%.2f)", median(samples), Collections.min(samples), Collections.max(samples));
    }
}

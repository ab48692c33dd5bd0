package dev.belay.interval.hazard;

import java.util.Arrays;

/** Weighs forecasts by expectation-maximisation. */
final class Mixture {
    private Mixture() {}

    /**
     * Weights that are above zero and sum to 1.
     *
     * @param rows for each event, how likely each forecast had made it
     * @param prior events credited to each forecast in advance
     */
    static double[] weights(double[][] rows, double[] prior, int rounds) {
        double[] weights = normalised(prior);
        for (int round = 0; round < rounds; round++) {
            double[] credit = prior.clone();
            for (double[] row : rows) {
                double likelihood = 0;
                for (int k = 0; k < weights.length; k++) {
                    likelihood += weights[k] * row[k];
                }
                double scale = 1 / likelihood;
                for (int k = 0; k < weights.length; k++) {
                    credit[k] += weights[k] * row[k] * scale;
                }
            }
            weights = normalised(credit);
        }
        return weights;
    }

    private static double[] normalised(double[] values) {
        double sum = Arrays.stream(values).sum();
        return Arrays.stream(values).map(value -> value / sum).toArray();
    }
}

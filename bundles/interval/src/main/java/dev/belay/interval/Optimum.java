package dev.belay.interval;

import dev.belay.spi.Durations;
import java.time.Duration;

/** The intervals that waste least under exponential failures, in seconds. */
final class Optimum {
    private Optimum() {}

    static double young(double cost, double mtbf) {
        return Math.sqrt(2 * cost * mtbf);
    }

    static double daly(double cost, double mtbf) {
        if (cost >= 2 * mtbf) {
            return mtbf;
        }
        double share = cost / (2 * mtbf);
        return young(cost, mtbf) * (1 + Math.sqrt(share) / 3 + share / 9) - cost;
    }

    /** At least a millisecond: a checkpoint that is too quick to measure has an optimum of zero. */
    static Duration interval(double seconds) {
        return Durations.seconds(Math.max(seconds, 0.001));
    }
}

package dev.belay.core.upkeep;

import dev.belay.spi.Durations;
import java.time.Duration;

/** How long a job's newest checkpoint may stay in memory alone. */
public final class FlushPeriod {
    private FlushPeriod() {}

    /**
     * The two-level optimum: Young's interval for the cost of a flush and the time between faults that memory does
     * not survive. That time leaves out whatever takes the whole cluster, hence the limit.
     */
    public static Duration of(Duration flushCost, Duration meanTimeToLoss, Duration limit) {
        Duration optimum =
                Durations.seconds(Math.sqrt(2 * Durations.toSeconds(flushCost) * Durations.toSeconds(meanTimeToLoss)));
        return optimum.compareTo(limit) < 0 ? optimum : limit;
    }
}

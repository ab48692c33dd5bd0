package dev.belay.spi;

import java.time.Duration;
import java.util.List;

/**
 * What happened to one node while it was watched.
 *
 * @param observed how long it was seen to be up, over the time that {@code faults} covers
 * @param faults oldest first
 */
public record NodeHistory(String node, Duration observed, List<Fault> faults) {
    public NodeHistory {
        faults = List.copyOf(faults);
    }
}

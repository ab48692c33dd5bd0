package dev.belay.spi;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One time that a node stopped its jobs.
 *
 * @param id the same for every report of this fault
 * @param end when the node was back, if that is known
 */
public record Fault(
        String id, String node, Instant start, @Nullable Instant end, String cause, Kind kind) {
    /** Whose fault it was. */
    public enum Kind {
        /** The node's own: it counts in the fault index. */
        NODE,
        /** Not the node's, such as preemption: it only shortens intervals. */
        INTERRUPTION
    }
}

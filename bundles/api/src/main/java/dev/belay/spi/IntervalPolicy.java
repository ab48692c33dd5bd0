package dev.belay.spi;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** Chooses when a job checkpoints. Register it as a service with the property {@code belay.name}. */
@ConsumerType
@FunctionalInterface
public interface IntervalPolicy {
    /**
     * The compute time from the last checkpoint, or the attempt's start, to the next one. It must be above zero.
     * Belay may ask again during the interval, and follows the newest answer.
     */
    Duration next(IntervalContext job);
}

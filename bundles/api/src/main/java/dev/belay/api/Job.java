package dev.belay.api;

import org.osgi.annotation.versioning.ConsumerType;

/** Work that can resume from a state {@code S}, and ends with a result {@code R}. */
@ConsumerType
@FunctionalInterface
public interface Job<S, R> {
    /** Whatever this throws ends the attempt as {@link Outcome.Failed}; the checkpoints stay. */
    R run(Attempt<S> attempt) throws Exception;
}

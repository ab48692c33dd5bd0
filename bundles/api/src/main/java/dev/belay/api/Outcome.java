package dev.belay.api;

import org.osgi.annotation.versioning.ProviderType;

/** How an attempt ended. */
@ProviderType
public sealed interface Outcome<R> {
    /** The result of a job that is done. Any other outcome throws {@link IllegalStateException}. */
    default R orElseThrow() {
        if (this instanceof Done<R> done) {
            return done.result();
        }
        throw new IllegalStateException(
                "the job is not done: " + this, this instanceof Failed<R> failed ? failed.cause() : null);
    }

    /**
     * The job finished, now or in an earlier attempt.
     *
     * @param recorded whether running the key again returns this result. If not, this is the only copy
     */
    record Done<R>(R result, boolean recorded) implements Outcome<R> {}

    /** Belay or the node is stopping. Running the key again resumes the job. */
    record Suspended<R>() implements Outcome<R> {}

    /** Another attempt took the job over, or the job was removed. */
    record Superseded<R>(String message) implements Outcome<R> {}

    /** The job threw. Running the key again resumes it from its last checkpoint. */
    record Failed<R>(Throwable cause) implements Outcome<R> {}
}

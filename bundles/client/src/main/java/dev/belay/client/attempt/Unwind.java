package dev.belay.client.attempt;

/** Takes a job off its thread. It is an error so that a job's {@code catch (Exception e)} lets it pass. */
final class Unwind extends Error {
    private static final long serialVersionUID = 1L;

    enum Why {
        SUSPENDED,
        SUPERSEDED,
        /** An earlier attempt stored the result, and ended before it could mark the job done. */
        FINISHED
    }

    final Why why;

    Unwind(Why why, String message) {
        super(message, null, false, false);
        this.why = why;
    }
}

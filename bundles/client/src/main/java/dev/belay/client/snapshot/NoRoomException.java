package dev.belay.client.snapshot;

/** A copy of the state would not fit in the memory that the process may use. */
public final class NoRoomException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NoRoomException(String message) {
        super(message);
    }
}

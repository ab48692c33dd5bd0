package dev.belay.api;

/** Belay could not do what was asked. The message is fit to show a user; nothing committed was lost by it. */
public final class BelayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why, for callers that act on it. */
    public enum Reason {
        /** A setting, option or file is wrong. */
        INVALID,
        /** The caller may not do this. */
        DENIED,
        /** There is no such job, checkpoint, node or policy. */
        NOT_FOUND,
        /** A live attempt owns the job. */
        OWNED,
        /** The job's command or inputs differ from those that its checkpoints came from. */
        CHANGED,
        /** Checkpoints are stored for the job, but the ledger has no record of them. */
        ORPHANED,
        /** The ledger, a store or the agent does not answer. Trying again may help. */
        UNREACHABLE,
        /** What was read fails its check, or is gone, in every copy. An older checkpoint may be whole. */
        DAMAGED,
        /** The job had checkpoints, and none survives. */
        LOST,
        /** This upload cannot commit, but a new one goes elsewhere and may. */
        RESEND,
        /** No store took the checkpoint. The previous one stays. */
        NOT_STORED,
        /** Another attempt took the job over, or the job was removed. */
        SUPERSEDED
    }

    private final Reason reason;

    public BelayException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public BelayException(Reason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}

package dev.belay.core.records;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;

/** Waiting between tries. */
public final class Pause {
    private Pause() {}

    /** Fails as {@code UNREACHABLE} if the thread is interrupted. */
    public static void millis(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BelayException(Reason.UNREACHABLE, "interrupted while waiting for the cluster", e);
        }
    }
}

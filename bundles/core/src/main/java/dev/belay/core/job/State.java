package dev.belay.core.job;

import java.time.Instant;

/**
 * Where a job stands.
 *
 * @param updated when its owner was last heard of
 * @param knocks how often others have asked whether the owner is alive
 * @param answered how many of those knocks the owner has answered
 */
public record State(Phase phase, Instant updated, int knocks, int answered) {
    /** The last two are tombstones. */
    public enum Phase {
        RUNNING,
        SUSPENDED,
        FAILED,
        DONE,
        REMOVED
    }

    public static State of(Phase phase, Instant now) {
        return new State(phase, now, 0, 0);
    }

    public boolean running() {
        return phase == Phase.RUNNING;
    }

    public boolean ended() {
        return phase == Phase.DONE || phase == Phase.REMOVED;
    }

    public State knock(int number) {
        return new State(phase, updated, Math.max(knocks, number), answered);
    }

    /** The owner was heard of, which answers every knock. */
    public State heard(Instant now) {
        return new State(phase, now, knocks, knocks);
    }
}

package dev.belay.runtime;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;

/** Who calls. An operator is the node's own user, or is named in {@code agent.operators}. */
public record Caller(String user, boolean operator) {
    public void requireOperator(String action) {
        if (!operator) {
            throw new BelayException(
                    Reason.DENIED,
                    "user '" + user + "' may not " + action + "; the agent's owner can add them to agent.operators");
        }
    }
}

package dev.belay.runtime;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Who calls. An operator is the node's own user, or is named in {@code agent.operators}. */
public record Caller(String user, boolean operator) {
    /** This process's user, as an agent's socket spells it: by number if the system has no name for it. */
    public static String processUser() {
        String name = System.getProperty("user.name");
        try {
            return name.equals("?") ? Files.getOwner(Path.of("/proc/self")).getName() : name;
        } catch (IOException e) {
            throw new BelayException(Reason.INVALID, "cannot tell which user this is: " + e, e);
        }
    }

    public void requireOperator(String action) {
        if (!operator) {
            throw new BelayException(
                    Reason.DENIED,
                    "user '" + user + "' may not " + action + "; the agent's owner can add them to agent.operators");
        }
    }
}

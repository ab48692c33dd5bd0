package dev.belay.client.agent;

import dev.belay.node.Node;
import dev.belay.runtime.Settings;
import java.util.Optional;

/** Finds this machine's agent. */
public final class Agents {
    private Agents() {}

    /** Empty when no agent is up. */
    public static Optional<Node> connect(Settings settings) {
        return Optional.empty();
    }
}

package dev.belay.cli.shared;

import dev.belay.client.agent.Agents;
import dev.belay.launcher.EmbeddedNode;
import dev.belay.node.Node;
import dev.belay.runtime.Settings;
import dev.belay.spi.cluster.Member;
import java.util.Optional;

/** The settings and the node of {@code BELAY_HOME}. */
public final class Home {
    private Home() {}

    public static Settings settings() {
        return Settings.load(Settings.defaultHome(), System.getenv());
    }

    public static Node node() {
        return node(settings());
    }

    /** The agent if one is up, or else a node in this JVM that lends nothing. The caller closes it. */
    public static Node node(Settings settings) {
        Optional<Node> agent = Agents.connect(settings);
        return agent.isPresent() ? agent.get() : EmbeddedNode.start(settings, Member.Role.VISITOR);
    }
}

package dev.belay.launcher;

import dev.belay.node.Embedder;
import dev.belay.node.Node;
import dev.belay.runtime.Settings;
import dev.belay.spi.cluster.Member;

/** What {@code Belay.embed} finds. */
public final class FelixEmbedder implements Embedder {
    @Override
    public Node embed(Settings settings) {
        return EmbeddedNode.start(settings, Member.Role.EMBEDDED);
    }
}

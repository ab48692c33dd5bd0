package dev.belay.hazelcast.grid;

import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.DefaultNodeContext;
import com.hazelcast.instance.impl.DefaultNodeExtension;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.instance.impl.NodeExtension;
import com.hazelcast.internal.cluster.Joiner;
import com.hazelcast.internal.networking.InboundHandler;
import com.hazelcast.internal.networking.OutboundHandler;
import com.hazelcast.internal.server.ServerConnection;
import com.hazelcast.internal.server.ServerContext;
import com.hazelcast.nio.MemberSocketInterceptor;
import dev.belay.spi.cluster.Member;
import dev.belay.spi.cluster.Membership;
import org.jspecify.annotations.Nullable;

/**
 * Puts Belay's challenge, joiner and frames into a member. These hooks are internal to Hazelcast, whose Community
 * edition ignores a configured socket interceptor; the tests fail if any of them stops being called.
 */
final class Extensions extends DefaultNodeContext {
    private final Challenge challenge;
    private final Membership membership;
    private final Calls calls;
    private final ChunkBuffers buffers;

    Extensions(Challenge challenge, Membership membership, Calls calls, ChunkBuffers buffers) {
        this.challenge = challenge;
        this.membership = membership;
        this.calls = calls;
        this.buffers = buffers;
    }

    /** A visitor stands alone: a call needs only a connection, and the group is spared its coming and going. */
    @Override
    public @Nullable Joiner createJoiner(Node node) {
        return membership.self().role() == Member.Role.VISITOR ? null : new MembershipJoiner(node, membership);
    }

    @Override
    public NodeExtension createNodeExtension(Node hazelcast) {
        return new DefaultNodeExtension(hazelcast) {
            @Override
            public MemberSocketInterceptor getSocketInterceptor(EndpointQualifier qualifier) {
                return challenge;
            }

            @Override
            public InboundHandler<?, ?>[] createInboundHandlers(
                    EndpointQualifier qualifier, ServerConnection connection, ServerContext context) {
                return new InboundHandler<?, ?>[] {
                    new FrameDecoder(connection, node.getNodeEngine().getPacketDispatcher(), calls, buffers)
                };
            }

            @Override
            public OutboundHandler<?, ?>[] createOutboundHandlers(
                    EndpointQualifier qualifier, ServerConnection connection, ServerContext context) {
                return new OutboundHandler<?, ?>[] {new FrameEncoder()};
            }
        };
    }
}

package dev.belay.hazelcast.grid;

import com.hazelcast.internal.networking.HandlerStatus;
import com.hazelcast.internal.nio.IOUtil;
import com.hazelcast.internal.nio.Packet;
import com.hazelcast.internal.nio.PacketIOHelper;
import com.hazelcast.internal.server.ServerConnection;
import com.hazelcast.internal.server.tcp.PacketDecoder;
import dev.belay.spi.store.CheckpointStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@link Frame}s out of a connection and passes Hazelcast's packets on. It hands each message over on the input
 * thread, so a holder that is behind slows its senders and queues nothing. An exception closes the connection.
 */
final class FrameDecoder extends PacketDecoder {
    private final PacketIOHelper packets = new PacketIOHelper();
    private final Calls calls;
    private final ChunkBuffers buffers;
    private final List<byte[]> parts = new ArrayList<>();
    private @Nullable ByteBuffer part;
    private int partsLeft;
    private boolean inPacket;

    FrameDecoder(ServerConnection connection, Consumer<Packet> hazelcast, Calls calls, ChunkBuffers buffers) {
        super(connection, hazelcast);
        this.calls = calls;
        this.buffers = buffers;
    }

    @Override
    public void handlerAdded() {
        initSrcBuffer(Frame.BUFFER_BYTES);
    }

    @Override
    public HandlerStatus onRead() throws IOException {
        src.flip();
        try {
            boolean complete = true;
            while (complete && src.hasRemaining()) {
                if (partsLeft > 0) {
                    complete = readPart();
                } else if (inPacket || src.get(src.position()) != Frame.MARKER) {
                    complete = readPacket();
                } else {
                    complete = readPrefix();
                }
            }
            return HandlerStatus.CLEAN;
        } finally {
            IOUtil.compactOrClear(src);
        }
    }

    private boolean readPacket() {
        Packet packet = packets.readFrom(src);
        inPacket = packet == null;
        if (packet != null) {
            onPacketComplete(packet);
        }
        return !inPacket;
    }

    private boolean readPrefix() throws IOException {
        if (src.remaining() < Frame.PREFIX_BYTES) {
            return false;
        }
        src.get();
        partsLeft = readCount(1 + Message.MAX_CHUNKS);
        return true;
    }

    private boolean readPart() throws IOException {
        if (part == null) {
            if (src.remaining() < Integer.BYTES) {
                return false;
            }
            parts.add(buffers.take(
                    readCount(parts.isEmpty() ? Message.MAX_HEADER_BYTES : CheckpointStore.MAX_CHUNK_BYTES)));
            part = ByteBuffer.wrap(parts.get(parts.size() - 1));
        }
        IOUtil.copyToHeapBuffer(src, part);
        if (part.hasRemaining()) {
            return false;
        }
        part = null;
        if (--partsLeft == 0) {
            Message message = new Message(parts.get(0), List.copyOf(parts.subList(1, parts.size())));
            parts.clear();
            calls.receive(connection, message);
        }
        return true;
    }

    private int readCount(int max) throws IOException {
        int count = src.getInt();
        if (count < 0 || count > max) {
            throw new IOException("a damaged message came from " + connection.getRemoteAddress());
        }
        return count;
    }
}

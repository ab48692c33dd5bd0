package dev.belay.hazelcast.grid;

import com.hazelcast.internal.networking.HandlerStatus;
import com.hazelcast.internal.networking.OutboundFrame;
import com.hazelcast.internal.networking.OutboundHandler;
import com.hazelcast.internal.nio.IOUtil;
import com.hazelcast.internal.nio.Packet;
import com.hazelcast.internal.nio.PacketIOHelper;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Copies {@link Frame}s and Hazelcast's packets into a connection's buffer. One thread calls it at a time. */
final class FrameEncoder extends OutboundHandler<Supplier<OutboundFrame>, ByteBuffer> {
    private final PacketIOHelper packets = new PacketIOHelper();
    private final Queue<ByteBuffer> pieces = new ArrayDeque<>();
    private @Nullable OutboundFrame current;

    @Override
    public void handlerAdded() {
        initDstBuffer(Frame.BUFFER_BYTES);
    }

    @Override
    public HandlerStatus onWrite() {
        IOUtil.compactOrClear(dst);
        try {
            while (true) {
                if (current == null) {
                    current = src.get();
                    if (current == null) {
                        return HandlerStatus.CLEAN;
                    }
                }
                if (!(current instanceof Frame frame ? write(frame) : packets.writeTo((Packet) current, dst))) {
                    return HandlerStatus.DIRTY;
                }
                current = null;
            }
        } finally {
            dst.flip();
        }
    }

    /** Whether the frame is complete. */
    private boolean write(Frame frame) {
        if (pieces.isEmpty()) {
            List<byte[]> chunks = frame.message().chunks();
            pieces.add(ByteBuffer.allocate(Frame.PREFIX_BYTES)
                    .put(Frame.MARKER)
                    .putInt(1 + chunks.size())
                    .flip());
            addPart(frame.message().header());
            chunks.forEach(this::addPart);
        }
        while (!pieces.isEmpty()) {
            IOUtil.copyFromHeapBuffer(pieces.element(), dst);
            if (pieces.element().hasRemaining()) {
                return false;
            }
            pieces.remove();
        }
        frame.written().run();
        return true;
    }

    private void addPart(byte[] part) {
        pieces.add(ByteBuffer.allocate(Integer.BYTES).putInt(0, part.length));
        pieces.add(ByteBuffer.wrap(part));
    }
}

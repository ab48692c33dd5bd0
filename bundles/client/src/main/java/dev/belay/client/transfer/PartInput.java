package dev.belay.client.transfer;

import dev.belay.api.BelayException;
import dev.belay.node.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.function.IntFunction;

/** The bytes of one part. Reads fail with {@link BelayException}, which the reader lets pass. */
public final class PartInput extends InputStream {
    private final long length;
    private final IntFunction<ByteBuffer> chunks;
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long fetched;

    PartInput(long length, IntFunction<ByteBuffer> chunks) {
        this.length = length;
        this.chunks = chunks;
    }

    public long remaining() {
        return length - fetched + current.remaining();
    }

    /** Takes the next bytes with no copy, in a buffer that lasts until the next read; it is empty only at the end. */
    public ByteBuffer next() {
        ByteBuffer taken = fill().slice();
        current.position(current.limit());
        return taken;
    }

    /** Writes all that is left. */
    public void copyTo(WritableByteChannel target) throws IOException {
        while (fill().hasRemaining()) {
            target.write(current);
        }
    }

    @Override
    public int read() {
        return fill().hasRemaining() ? Byte.toUnsignedInt(current.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int most) {
        int count = Math.min(most, fill().remaining());
        current.get(bytes, offset, count);
        return count == 0 && most > 0 ? -1 : count;
    }

    private ByteBuffer fill() {
        if (!current.hasRemaining() && fetched < length) {
            current = chunks.apply((int) (fetched / Part.CHUNK_BYTES));
            fetched += current.remaining();
        }
        return current;
    }
}

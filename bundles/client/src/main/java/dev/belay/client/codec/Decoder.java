package dev.belay.client.codec;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.StateInput;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/** Reads what an {@link Encoder} wrote, straight into the arrays that it returns. It trusts no length. */
public final class Decoder implements StateInput {
    private final ByteBuffer straddling = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final String format;
    private final Supplier<ByteBuffer> source;
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long unfetched;

    /** {@code source} gives {@code length} bytes in all, in buffers that each last until the next is asked for. */
    public Decoder(String format, long length, Supplier<ByteBuffer> source) {
        this.format = format;
        this.source = source;
        this.unfetched = length;
    }

    /** Fails unless everything was read, since a reader that stops short has misread. */
    public void requireEnd() {
        if (remaining() > 0) {
            throw malformed(this, remaining() + " bytes were left unread");
        }
    }

    @Override
    public String format() {
        return format;
    }

    @Override
    public long remaining() {
        return unfetched + current.remaining();
    }

    @Override
    public boolean readBoolean() {
        return readByte() != 0;
    }

    @Override
    public byte readByte() {
        return next(Byte.BYTES).get();
    }

    @Override
    public int readInt() {
        return next(Integer.BYTES).getInt();
    }

    @Override
    public long readLong() {
        return next(Long.BYTES).getLong();
    }

    @Override
    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    @Override
    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    @Override
    public String readString() {
        return new String((char[]) readArray(this, Element.CHAR));
    }

    @Override
    public byte[] readBytes() {
        return (byte[]) readArray(this, Element.BYTE);
    }

    @Override
    public int[] readInts() {
        return (int[]) readArray(this, Element.INT);
    }

    @Override
    public long[] readLongs() {
        return (long[]) readArray(this, Element.LONG);
    }

    @Override
    public float[] readFloats() {
        return (float[]) readArray(this, Element.FLOAT);
    }

    @Override
    public double[] readDoubles() {
        return (double[]) readArray(this, Element.DOUBLE);
    }

    @Override
    public void readBuffer(Buffer target) {
        Element element = Element.of(target);
        for (int index = target.position(); index < target.limit(); ) {
            ByteBuffer bytes = next(element.width());
            int count = Math.min(target.limit() - index, bytes.remaining() / element.width());
            element.fromBytes(bytes, bytes.position(), target, index, count);
            bytes.position(bytes.position() + count * element.width());
            index += count;
        }
    }

    static Object readArray(StateInput in, Element element) {
        Object array = Array.newInstance(element.primitive, readCount(in, element.width()));
        in.readBuffer(element.wrap(array));
        return array;
    }

    /** A count of things that each take at least {@code width} bytes. */
    static int readCount(StateInput in, int width) {
        int count = in.readInt();
        if (count < 0 || (long) count * width > in.remaining()) {
            throw malformed(in, "a length of " + count + " does not fit the " + in.remaining() + " bytes left");
        }
        return count;
    }

    static BelayException malformed(StateInput in, String problem) {
        return new BelayException(
                Reason.INVALID,
                "cannot read '" + in.format() + "': " + problem + "; the reader must mirror the writer");
    }

    /** A buffer with at least {@code bytes} left, which the caller consumes. */
    private ByteBuffer next(int bytes) {
        return current.remaining() >= bytes ? current : fetch(bytes);
    }

    private ByteBuffer fetch(int bytes) {
        if (remaining() < bytes) {
            throw malformed(this, "it ends too soon");
        }
        straddling.clear();
        while (straddling.position() < bytes) {
            if (current.hasRemaining()) {
                straddling.put(current.get());
            } else {
                current = source.get().slice().order(ByteOrder.LITTLE_ENDIAN);
                unfetched -= current.remaining();
            }
        }
        return straddling.flip();
    }
}

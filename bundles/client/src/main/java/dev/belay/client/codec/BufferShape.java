package dev.belay.client.codec;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An NIO buffer: either all of it, with its position, limit, order and place, or only what it has left. */
final class BufferShape extends Shape {
    private final Element element;
    private final boolean whole;

    BufferShape(Element element, boolean whole) {
        super(Nature.IDENTITY);
        this.element = element;
        this.whole = whole;
    }

    @Override
    void write(Object value, Writing to) {
        Buffer buffer = (Buffer) value;
        Buffer content = whole ? buffer.duplicate().clear() : buffer;
        if (whole) {
            to.out.writeBoolean(buffer.isDirect());
            to.out.writeBoolean(buffer instanceof ByteBuffer bytes && bytes.order() == ByteOrder.LITTLE_ENDIAN);
            to.out.writeInt(buffer.limit());
            to.out.writeInt(buffer.position());
        }
        to.out.writeInt(content.remaining());
        to.out.writeBuffer(content);
    }

    @Override
    Object read(Reading from) {
        if (!whole) {
            return from.share(element.wrap(Decoder.readArray(from.in, element)));
        }
        boolean direct = from.in.readBoolean();
        boolean littleEndian = from.in.readBoolean();
        int limit = from.in.readInt();
        int position = from.in.readInt();
        int capacity = Decoder.readCount(from.in, element.width());
        Buffer buffer = direct
                ? element.view(
                        ByteBuffer.allocateDirect(capacity * element.width()).order(ByteOrder.nativeOrder()))
                : element.wrap(Array.newInstance(element.primitive, capacity));
        if (buffer instanceof ByteBuffer bytes) {
            bytes.order(littleEndian ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        }
        from.in.readBuffer(buffer);
        return from.share(buffer.limit(limit).position(position));
    }
}

package dev.belay.hazelcast.grid;

import com.hazelcast.internal.networking.OutboundFrame;

/**
 * A message on a member connection, between Hazelcast's own packets. Sent as an operation, it would be copied three
 * more times, each time into a new array. On the wire it is the marker, the number of parts, and each part after its
 * length: first the header, then the chunks.
 *
 * @param written runs, on any thread, when the message's buffers have been read for the last time
 */
record Frame(Message message, Runnable written) implements OutboundFrame {
    /** A packet starts with Hazelcast's packet version, which is another number. */
    static final byte MARKER = 'B';

    static final int PREFIX_BYTES = 1 + Integer.BYTES;

    /** The connection's own buffers, which fit a core's cache. The kernel's are larger. */
    static final int BUFFER_BYTES = 128 * 1024;

    @Override
    public boolean isUrgent() {
        return false;
    }

    @Override
    public int getFrameLength() {
        int length = PREFIX_BYTES + Integer.BYTES + message.header().length;
        for (byte[] chunk : message.chunks()) {
            length += Integer.BYTES + chunk.length;
        }
        return length;
    }
}

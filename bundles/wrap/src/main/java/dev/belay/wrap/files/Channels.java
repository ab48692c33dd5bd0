package dev.belay.wrap.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Whole reads and copies, which a channel may otherwise do in part. */
final class Channels {
    private Channels() {}

    /** Fills what remains of the buffer from {@code position} on; false if the file ends first. */
    static boolean fill(FileChannel file, long position, ByteBuffer buffer) throws IOException {
        for (long at = position; buffer.hasRemaining(); ) {
            int read = file.read(buffer, at);
            if (read < 0) {
                return false;
            }
            at += read;
        }
        return true;
    }

    static void copy(FileChannel from, long start, long end, FileChannel to) throws IOException {
        for (long at = start; at < end; ) {
            long copied = from.transferTo(at, end - at, to);
            if (copied == 0) {
                throw new EOFException("a file shrank while it was copied");
            }
            at += copied;
        }
    }
}

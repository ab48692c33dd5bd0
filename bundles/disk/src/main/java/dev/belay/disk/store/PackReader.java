package dev.belay.disk.store;

import dev.belay.disk.store.Pack.Copy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads chunks, opening each pack once. One thread uses it. */
final class PackReader implements AutoCloseable {
    /** A copy that passed its checksum. */
    record Whole(Copy copy, ByteBuffer bytes) {}

    private final Map<Path, FileChannel> open = new HashMap<>();

    /** The first of the copies that is whole. Throws if there is none and one of them could not be read. */
    Optional<Whole> first(List<Copy> copies) throws IOException {
        IOException failure = null;
        for (Copy copy : copies) {
            try {
                ByteBuffer bytes = Pack.read(
                        channel(copy.file()), copy.offset(), copy.frame().length());
                if (bytes.remaining() == copy.frame().length()
                        && Frame.checksum(bytes) == copy.frame().checksum()) {
                    return Optional.of(new Whole(copy, bytes));
                }
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        for (FileChannel channel : open.values()) {
            channel.close();
        }
    }

    private FileChannel channel(Path file) throws IOException {
        FileChannel channel = open.get(file);
        if (channel == null) {
            channel = FileChannel.open(file);
            open.put(file, channel);
        }
        return channel;
    }
}

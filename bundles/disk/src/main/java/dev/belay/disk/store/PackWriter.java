package dev.belay.disk.store;

import dev.belay.spi.store.CheckpointStore;
import dev.belay.spi.store.ChunkId;
import dev.belay.spi.store.ChunkWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Gathers chunks into large writes. A full pack is forced in the background while the next is filled. */
final class PackWriter implements ChunkWriter {
    private static final int FIRST_BUFFER_BYTES = 2 * (CheckpointStore.MAX_CHUNK_BYTES + Frame.BYTES);
    private static final int BUFFER_BYTES = 8 * FIRST_BUFFER_BYTES;

    /** Where the packs go. */
    interface Target {
        Draft draft() throws IOException;

        /** Throws if there is no room for so many more bytes. */
        void admit(long bytes) throws IOException;

        /** Throws if what was published is not where readers will look. */
        void confirm() throws IOException;
    }

    private final Target target;
    private final long rank;
    private final ExecutorService background;
    private final List<Frame> buffered = new ArrayList<>();
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    private @Nullable ChunkId filling;
    private int fillingLength;
    private @Nullable Draft draft;
    private Future<?> published = CompletableFuture.completedFuture(true);
    private boolean broken;

    PackWriter(Target target, long rank, ExecutorService background) {
        this.target = target;
        this.rank = rank;
        this.background = background;
    }

    @Override
    public ByteBuffer add(ChunkId id, int length) throws IOException {
        if (id.index() < 0 || length < 0 || length > CheckpointStore.MAX_CHUNK_BYTES) {
            throw new IllegalArgumentException(id + " cannot have " + length + " bytes");
        }
        begin();
        if (buffer.remaining() < Frame.BYTES + length) {
            flush();
            buffer = buffer.capacity() < BUFFER_BYTES ? ByteBuffer.allocate(BUFFER_BYTES) : buffer;
        }
        filling = id;
        fillingLength = length;
        broken = false;
        return buffer.slice(buffer.position() + Frame.BYTES, length);
    }

    @Override
    public void finish() throws IOException {
        begin();
        flush();
        if (draft != null) {
            draft.publish(rank);
            draft = null;
        }
        awaitPublished();
        target.confirm();
        broken = false;
    }

    @Override
    public void close() {
        broken = true;
        if (draft != null) {
            draft.close();
        }
    }

    /** Frames the chunk that the caller has filled. Until the call that began here returns, the writer is broken. */
    private void begin() throws IOException {
        if (broken) {
            throw new IOException("the checkpoint's writer has failed or is closed");
        }
        broken = true;
        if (filling != null) {
            int checksum = Frame.checksum(buffer.slice(buffer.position() + Frame.BYTES, fillingLength));
            Frame frame = new Frame(filling, fillingLength, checksum);
            frame.write(buffer);
            buffer.position(buffer.position() + fillingLength);
            buffered.add(frame);
            filling = null;
        }
    }

    private void flush() throws IOException {
        if (buffered.isEmpty()) {
            return;
        }
        target.admit(buffer.position() + (long) buffered.size() * Frame.BYTES);
        Draft current = draft == null ? target.draft() : draft;
        draft = current;
        current.append(buffer.flip(), buffered);
        buffer.clear();
        buffered.clear();
        if (current.full()) {
            awaitPublished();
            try {
                published = background.submit(() -> {
                    current.publish(rank);
                    return true;
                });
            } catch (RejectedExecutionException e) {
                throw new IOException("the disk tier is stopping", e);
            }
            draft = null;
        }
    }

    private void awaitPublished() throws IOException {
        try {
            published.get();
        } catch (ExecutionException e) {
            throw new IOException("cannot force a checkpoint to disk: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while forcing a checkpoint to disk");
        }
    }
}

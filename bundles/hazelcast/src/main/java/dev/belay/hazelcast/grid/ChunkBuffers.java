package dev.belay.hazelcast.grid;

import dev.belay.spi.store.CheckpointStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reuses the heap buffers of full chunks, so that a checkpoint leaves no garbage at either end. Thread-safe. */
public final class ChunkBuffers {
    private static final int FULL = CheckpointStore.MAX_CHUNK_BYTES;
    private static final int MAX_SPARE = 320;

    private final Deque<byte[]> spare = new ArrayDeque<>();
    private boolean taken;

    /** A buffer of exactly this length, which may hold old bytes. It need not be given back. */
    public byte[] take(int length) {
        byte[] reused = length == FULL ? poll() : null;
        return reused == null ? new byte[length] : reused;
    }

    /** Nothing may use the buffers afterwards. */
    public synchronized void giveBack(List<byte[]> buffers) {
        for (byte[] buffer : buffers) {
            if (buffer.length == FULL && spare.size() < MAX_SPARE) {
                spare.push(buffer);
            }
        }
    }

    /** Drops the spare buffers if none was asked for since the last call. */
    public synchronized void trim() {
        if (!taken) {
            spare.clear();
        }
        taken = false;
    }

    private synchronized byte @Nullable [] poll() {
        taken = true;
        return spare.poll();
    }
}

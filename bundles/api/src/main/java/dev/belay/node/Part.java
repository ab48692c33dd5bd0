package dev.belay.node;

/** One named run of bytes in a checkpoint, such as an array or a file. It is cut into chunks from its start. */
public record Part(String name, long length) {
    public static final int CHUNK_BYTES = 64 * 1024;

    public int chunks() {
        return Math.toIntExact((length + CHUNK_BYTES - 1) / CHUNK_BYTES);
    }

    public int chunkLength(int index) {
        return (int) Math.min(CHUNK_BYTES, length - (long) index * CHUNK_BYTES);
    }
}

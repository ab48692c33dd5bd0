package dev.belay.spi.store;

/** A chunk, named for the checkpoint that wrote it. The same id always has the same bytes. The index is 0 or more. */
public record ChunkId(CheckpointId checkpoint, int index) {}

package dev.belay.spi.store;

/** A checkpoint within its shelf. Later ones compare higher. */
public record CheckpointId(long epoch, long sequence) implements Comparable<CheckpointId> {
    @Override
    public int compareTo(CheckpointId other) {
        return epoch != other.epoch ? Long.compare(epoch, other.epoch) : Long.compare(sequence, other.sequence);
    }
}

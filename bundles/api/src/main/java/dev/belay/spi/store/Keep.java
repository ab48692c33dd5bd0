package dev.belay.spi.store;

import java.util.BitSet;
import java.util.Map;

/**
 * What a sweep must leave on a shelf. It stays safe however late or often it is applied.
 *
 * @param reached the indexes that the job's record reaches, by the checkpoint that wrote them; never changed
 * @param floor chunks of this checkpoint and later ones may still be committed
 */
public record Keep(Map<CheckpointId, BitSet> reached, CheckpointId floor) {
    public static final Keep NOTHING = new Keep(Map.of(), new CheckpointId(Long.MAX_VALUE, Long.MAX_VALUE));

    public boolean keeps(ChunkId chunk) {
        BitSet indexes = reached.get(chunk.checkpoint());
        return (indexes != null && indexes.get(chunk.index()))
                || chunk.checkpoint().compareTo(floor) >= 0;
    }
}

package dev.belay.core.commit;

import dev.belay.core.chunk.Manifest;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.node.Place;
import dev.belay.spi.store.CheckpointId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an upload is going to be.
 *
 * @param holders empty if it goes to {@code disk}
 * @param base what it inherits from, which every one of its places holds
 * @param baseSequence what the job's changes are relative to, whether or not the places hold that; 0 for nothing
 */
record Plan(
        CheckpointId id,
        List<Checkpoint.Holder> holders,
        List<Place> places,
        @Nullable Base base,
        long baseSequence,
        @Nullable LocalCopy local) {
    record Base(Checkpoint checkpoint, Manifest manifest) {}

    @Nullable
    String disk() {
        return holders.isEmpty() ? places.get(0).location() : null;
    }

    static boolean heldEverywhere(Checkpoint checkpoint, List<Place> places) {
        return places.stream().allMatch(place -> checkpoint.heldAt(place.location()));
    }
}

package dev.belay.core.node;

import dev.belay.api.Tier;
import dev.belay.core.job.Checkpoint;
import java.util.List;
import java.util.stream.Stream;

/** Somewhere that chunks are kept: a member's memory, or the disk tier. */
public record Place(Tier tier, String location, String name) {
    public static Place disk(String location) {
        return new Place(Tier.DISK, location, "the disk tier");
    }

    public static Place memory(Checkpoint.Holder holder) {
        return new Place(Tier.MEMORY, holder.boot(), holder.node() + "'s memory");
    }

    /** A checkpoint's copies, memory first. */
    public static List<Place> of(Checkpoint checkpoint) {
        return Stream.concat(
                        checkpoint.holders().stream().map(Place::memory),
                        Stream.ofNullable(checkpoint.disk()).map(Place::disk))
                .toList();
    }
}

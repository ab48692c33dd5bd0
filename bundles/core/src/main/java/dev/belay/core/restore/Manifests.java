package dev.belay.core.restore;

import dev.belay.core.chunk.Manifest;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.job.Holdings;
import dev.belay.core.job.Identity;
import dev.belay.core.node.Site;
import dev.belay.spi.store.CheckpointId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The manifests of one job's retained checkpoints, each read at most once. */
public final class Manifests {
    private final Map<CheckpointId, Manifest> known = new ConcurrentHashMap<>();
    private final Site site;

    public Manifests(Site site) {
        this.site = site;
    }

    public void add(CheckpointId id, Manifest manifest) {
        known.put(id, manifest);
    }

    public Optional<Manifest> known(CheckpointId id) {
        return Optional.ofNullable(known.get(id));
    }

    public Manifest of(Identity job, Checkpoint checkpoint) {
        Manifest manifest = known(checkpoint.id())
                .orElseGet(() -> Copies.quiet(site, job, checkpoint).manifest());
        add(checkpoint.id(), manifest);
        return manifest;
    }

    /** Forgets those that the record has dropped. */
    public void retain(Holdings holdings) {
        known.keySet()
                .removeIf(id -> id.sequence() < holdings.sequence()
                        && holdings.find(id.sequence()).isEmpty());
    }
}

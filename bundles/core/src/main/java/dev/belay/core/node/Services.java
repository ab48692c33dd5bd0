package dev.belay.core.node;

import dev.belay.node.Tiers;
import dev.belay.runtime.FaultIndex;
import dev.belay.runtime.Partners;
import dev.belay.runtime.Policies;
import dev.belay.spi.store.CheckpointStore;
import java.util.List;
import java.util.Optional;

/** The services that may be replaced while jobs run. The core asks for one at each use, and keeps none. */
public interface Services {
    List<CheckpointStore> stores();

    Optional<Policies> policies();

    Optional<FaultIndex> faults();

    Optional<Partners> pairing();

    Tiers.Choice tiers();
}

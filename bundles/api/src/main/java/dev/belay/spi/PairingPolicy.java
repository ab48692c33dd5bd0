package dev.belay.spi;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** Chooses who holds whose checkpoints. Register it as a service with the property {@code belay.name}. */
@ConsumerType
@FunctionalInterface
public interface PairingPolicy {
    /**
     * The names of each node's partners, by its name: at most {@link ClusterView#copies} different nodes, each of
     * which {@link ClusterView.Node#canHold can hold} its checkpoints. A node that is left out relies on the disk
     * tier. Every partner that changes costs a full copy of a job's state, so keep {@link ClusterView#previous} where
     * it is still good.
     */
    Map<String, List<String>> pair(ClusterView cluster);
}

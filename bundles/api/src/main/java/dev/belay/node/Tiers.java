package dev.belay.node;

import org.osgi.annotation.versioning.ProviderType;

/** Where the cluster keeps checkpoints. Running jobs follow a change from their next checkpoint. */
@ProviderType
public interface Tiers {
    /** Whatever the choice, a checkpoint goes to disk when no partner takes it, and when its job or holder stops. */
    enum Choice {
        /** Partners' memory, with no periodic flush. */
        MEMORY,
        /** The disk tier alone. */
        DISK,
        /** Partners' memory, flushed to disk from time to time. */
        BOTH
    }

    Choice current();

    /** For operators. */
    void use(Choice choice);
}

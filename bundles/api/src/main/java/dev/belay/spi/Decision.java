package dev.belay.spi;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** What a {@link RecoveryHandler} wants done. The host carries it out. */
@ProviderType
public sealed interface Decision {
    /** Start the job again on the same node. */
    record RestartInPlace(Duration after) implements Decision {}

    /** Start the job on this node, one of the incident's candidates. */
    record Relocate(String node, Duration after) implements Decision {}

    /** Leave the job failed. Its checkpoints stay. */
    record GiveUp(String reason) implements Decision {}
}

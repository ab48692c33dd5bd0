package dev.belay.node;

import dev.belay.runtime.Settings;
import java.util.ServiceLoader;
import org.osgi.annotation.versioning.ProviderType;

/** Starts a node inside this JVM. The launcher provides one, through {@link ServiceLoader}. */
@ProviderType
public interface Embedder {
    /** Returns once the node is ready, or fails with the cause. */
    Node embed(Settings settings);
}

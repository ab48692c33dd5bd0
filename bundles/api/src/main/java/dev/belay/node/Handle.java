package dev.belay.node;

import org.osgi.annotation.versioning.ProviderType;

/** Something that stays in the node while its caller uses it. The node closes it if the caller goes away. */
@ProviderType
public interface Handle extends AutoCloseable {
    /** Never throws, and may be called twice. */
    @Override
    void close();
}

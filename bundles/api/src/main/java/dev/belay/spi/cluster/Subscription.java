package dev.belay.spi.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** Ends a watch when closed. */
@ProviderType
@FunctionalInterface
public interface Subscription extends AutoCloseable {
    @Override
    void close();
}

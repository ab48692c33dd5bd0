package dev.belay.node;

import dev.belay.api.BelayException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A node as one user sees it. Calls fail with {@link BelayException}.
 *
 * <p>The interfaces that it serves cross a socket, so their arguments and results are primitives, strings, enums,
 * records, sealed interfaces of records, lists, maps, optionals, times, bytes and {@link Handle}s.
 */
@ProviderType
public interface Node extends AutoCloseable {
    /** One of the interfaces that a bundle serves, such as {@link Jobs}. */
    <T> T service(Class<T> type);

    @Override
    void close();
}

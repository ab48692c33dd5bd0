package dev.belay.runtime;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** Runs a single ZooKeeper server in this JVM, for a grid on one machine. */
@ProviderType
public interface EmbeddedZooKeeper {
    /**
     * Listens on loopback, and serves only those who hold {@code key}.
     *
     * @param port zero for a free one
     */
    Server start(Path data, int port, ClusterKey key) throws IOException;

    /** A running server. */
    @ProviderType
    interface Server extends AutoCloseable {
        int port();

        /** Returns when the server is closed, or has stopped after an error such as a full disk. */
        void awaitStop() throws InterruptedException;

        @Override
        void close();
    }
}

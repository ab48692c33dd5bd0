package dev.belay.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** Work that must end before the node stops. The launcher runs each one, by service ranking, while all bundles are up. */
@ConsumerType
public interface Drain {
    /** Returns in bounded time. */
    void drain();
}

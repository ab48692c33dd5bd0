package dev.belay.runtime;

import dev.belay.node.Node;
import org.osgi.annotation.versioning.ConsumerType;

/** A bundle registers one for each interface that it serves through {@link Node#service}. */
@ConsumerType
public interface Desk<T> {
    Class<T> type();

    /** The interface as this caller may use it. This is cheap, and holds nothing. */
    T open(Caller caller);
}

package dev.belay.runtime;

import org.osgi.annotation.versioning.ProviderType;

/** The cluster's bounded event log. */
@ProviderType
public interface Events {
    /** Records an event that every user may see, about {@code node}. It never throws, and may block on the ledger. */
    void record(String kind, String node, String message);
}

package dev.belay.runtime;

import org.osgi.annotation.versioning.ProviderType;

/** Typed records in the ledger, sealed with the cluster key. */
@ProviderType
public interface Records {
    /**
     * A table of Java records, kept as JSON. Their components are JSON's own types, enums, times, byte arrays,
     * records, lists, maps with string keys, and null; no optionals. A stored record whose {@code format} is higher
     * is refused.
     */
    <T extends Record> Table<T> table(String name, Class<T> type, int format);
}

package dev.belay.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Where a job declares its writes to one array. A checkpoint then neither reads nor copies the array while the job
 * waits; a write that was not declared is missing from it. {@link RunOptions#withWriteChecks} finds such writes.
 */
@ProviderType
public interface TrackedArray {
    /**
     * Call this before writing the elements from {@code from} up to, but not including, {@code to}. It holds until the
     * next safepoint. Any thread may call it.
     */
    void willWrite(int from, int to);
}

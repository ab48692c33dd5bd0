package dev.belay.core.commit;

import dev.belay.node.Upload;

/**
 * What one checkpoint took. Times are {@link System#nanoTime}.
 *
 * @param busyNanos the time that went into sealing and sending
 */
public record Cost(Upload.Capture capture, long started, long committed, long busyNanos) {}

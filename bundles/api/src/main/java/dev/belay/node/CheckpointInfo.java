package dev.belay.node;

import dev.belay.api.Level;
import java.time.Instant;
import java.util.List;

/**
 * A committed checkpoint.
 *
 * @param bytes the size of the state
 * @param sentBytes how much of it was new
 * @param holders the nodes that hold it in memory
 * @param setAside whether restores pass it over, as damaged or because it crashed the job
 */
public record CheckpointInfo(
        long sequence, Level level, long bytes, long sentBytes, Instant time, List<String> holders, boolean setAside) {}

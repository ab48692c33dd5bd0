package dev.belay.node;

import java.time.Instant;

/**
 * Something that happened, and why.
 *
 * @param kind a short word for scripts, such as {@code resumed} or {@code fault}
 * @param job empty for an event of the cluster
 */
public record Event(Instant time, String kind, String node, String job, String message) {}

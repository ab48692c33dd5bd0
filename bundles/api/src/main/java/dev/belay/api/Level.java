package dev.belay.api;

/** How safe a committed checkpoint is, weakest first. */
public enum Level {
    /** Acknowledged by a partner in another failure domain: survives the loss of the job's node or domain. */
    REPLICATED,
    /** Forced to the disk tier: survives the loss of every node's memory. */
    DURABLE
}

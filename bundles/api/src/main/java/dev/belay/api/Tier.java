package dev.belay.api;

/** Where a copy of a checkpoint is kept. */
public enum Tier {
    MEMORY,
    DISK
}
